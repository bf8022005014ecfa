"""A position as players see it: its drawing, what to click, and what is said of it."""
