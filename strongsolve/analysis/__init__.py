"""Passes over a finished database: statistics, searches for positions, and comparisons."""
