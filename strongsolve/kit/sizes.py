"""Amounts of memory and disk, as people write them."""

import re

from strongsolve.kit.errors import StrongsolveError, quoted

_UNITS = "BKMGTPE"


def parse_size(size: str | int) -> int:
    """Bytes, from a number of them or from text such as `400M` or `1.5 GiB`. K is 1024."""
    match = re.fullmatch(r"(\d{1,19}(?:\.\d+)?) *(?:([KMGTP])I?)?B?", str(size).strip().upper())
    if not match or not float(match[1]):
        raise StrongsolveError(f"{quoted(size)} is not an amount of memory such as 400M or 8G")
    return int(float(match[1]) * 1024 ** _UNITS.index(match[2] or "B"))


def size_text(size: float) -> str:
    """Bytes as `1.5 GB`, where K is 1024."""
    power = 0
    while size >= 1000 and power < len(_UNITS) - 1:
        size, power = size / 1024, power + 1
    return f"{size:.{1 if power and size < 100 else 0}f} {_UNITS[power] if power else ''}B"
