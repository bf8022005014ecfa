"""Keeps a game's own text from acting on the terminal or the spreadsheet that shows it."""

import re

# A sign before plain words or numbers, as in the position -3,4, can call and fetch nothing.
_FORMULA = re.compile(r"[\t\r]|\s*(?:[=@]|[+-].*[(|!])", re.DOTALL)


def printable(text: str) -> str:
    """Text on one line, with each control character written as its escape."""
    if text.isprintable():
        return text
    return "".join(mark if mark.isprintable() else ascii(mark)[1:-1] for mark in text)


def spreadsheet_text(text: str) -> str:
    """Text for a CSV cell: with an apostrophe first if it would be run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text
