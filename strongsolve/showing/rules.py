"""A game's rules, with the values of its parameters in them."""

import re
from collections.abc import Mapping

from strongsolve.loading.spec import value_text

# A number can stand for its name only as a count: "with `line` marks", but not "`size` is odd".
_NO_COUNT_BEFORE = re.compile(r"(^|\.|'s|\b(your|the|of|several)|`\s+and)\s*$", re.IGNORECASE)
_NO_COUNT_AFTER = re.compile(r"(?!\s+[\w-])|\s+(is|are|and|must|goes|counts?|gives|names|has)\b")


def filled(rules: str, parameters: Mapping[str, object]) -> str:
    def fill(found: re.Match[str]) -> str:
        if (value := parameters.get(found[1])) is None:
            return found[0]
        before, after = rules[: found.start()], rules[found.end() :]
        is_count = type(value) is int and not _NO_COUNT_AFTER.match(after)
        if is_count and not _NO_COUNT_BEFORE.search(before):
            return str(value)
        return f"{found[0]} (here {value_text(value)})"

    return re.sub("`([^`]+)`", fill, rules)
