"""Boards: say what the board and the pieces are, and the rest of a game is derived."""
