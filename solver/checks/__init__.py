"""Holds a game to the contract, before a solve and during it."""
