"""Turns a plain Python game, and the kernels that call it, into cached machine code."""
