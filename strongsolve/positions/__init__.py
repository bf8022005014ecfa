"""Positions of any Python type, as bytes, as text, and as the integers that the solver works on."""
