"""All that needs Numba: compiling a game, and the passes that solve and examine it."""
