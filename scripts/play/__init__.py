"""A game in the terminal: who advises on the moves, and the match itself."""
