"""Figures and game trees."""
