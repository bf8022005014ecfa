"""Translates rules written on tuples, lists, sets and dicts straight from their syntax to LLVM.

Numba keeps each list on the heap and must know each tuple's length. Here a rule becomes one piece
of code with all its calls and generators inlined, and its sequences lie on the stack.
"""
