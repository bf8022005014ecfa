"""The inner loops. They are plain Python that Numba can compile, and they run either way.

A kernel reaches the game through `rules`, calls other kernels' functions by their bare names,
and is run as `program(kernel)(...)`. Threads, progress and files stay outside.
"""
