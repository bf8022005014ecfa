"""How a kernel stops early. `Pool.restarting` has the rule for those that are short of room."""


class Fault(Exception):
    """The game broke the contract at the position whose hash is in `scratch[NOTES, AT]`."""


class Inexact(Exception):
    """Compiled code cannot give Python's result here. It says why, and on which line of a game."""


class TooNarrow(Exception):
    """A record does not fit the table's width."""


class ScratchFull(Exception):
    """A position has more children or parents than the scratch rows hold."""


class Cycle(Exception):
    """A descent came back to a position that it was still waiting for."""


class TooDeep(Exception):
    """A descent outgrew its path."""


class Stopped(Exception):
    """Another thread asked all to stop."""
