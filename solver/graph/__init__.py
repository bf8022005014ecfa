"""Solves without the compiler: the rules list the whole graph once, and NumPy does the rest."""
