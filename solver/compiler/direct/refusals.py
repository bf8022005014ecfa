"""What the translation does not take, each with a way to write it that it does take."""

import ast
import builtins
import sys
from typing import NamedTuple


class Refusal(NamedTuple):
    construct: str  # `{}` stands for a name
    rewrite: str


class Refused(Exception):
    def __init__(self, refusal: Refusal, name: str = "") -> None:
        super().__init__(refusal.construct.format(name))
        self.refusal, self.is_noted = refusal, False


TRY = Refusal("`try`", "test first, as in `if key in table:` or `if 0 <= i < len(row):`")
WITH = Refusal("`with`", "do that work in `game`, and keep its result in a list")
MATCH = Refusal("`match`", "use `if` and `elif`")
IMPORT = Refusal("`import` inside a function", "move it to the top of the file")
CLASS = Refusal("`class` inside a function", "move it to the top of the file")
GLOBAL = Refusal("`global`", "keep all that changes in the position")
NONLOCAL = Refusal("`nonlocal`", "return the new value, or keep it in a list of one item")
YIELD = Refusal("the value of a `yield`", "put `yield` on a line of its own")
WALRUS = Refusal("`:=` in a comprehension, to a name that is used outside it", "write a loop")
KEYWORDS = Refusal("`**` in a call, a dict or a definition", "name each argument or key")
SYNTAX = Refusal("{}", "use loops, `if` and plain assignments")
TEXT = Refusal("{}", "keep text out of the rules: use integers, and tuples of them")
STRING = Refusal("{} on a string", "keep text out of the rules: use tuples of integers")
FLOAT = Refusal("{}", "use integers: `//` for `/`, and a large integer for infinity")
NUMPY = Refusal("{}", "put int() round each item of a NumPy table, or use a list")
WIDE = Refusal("an integer beyond 64 bits", "split it in two, or use a tuple")
RECURSION = Refusal("recursion in `{}`", "keep a list of what is still to do, and loop")
NO_SOURCE = Refusal("`{}`, whose source cannot be read", "define it in a file")
CHANCE = Refusal("`{}`", "chance is not supported: make each outcome a move or a parameter")
FUNCTION = Refusal("`{}`", "write it as a loop, or work it out in `game` and keep a table")
OBJECT = Refusal(
    "an object of the class `{}`",
    "make the class a NamedTuple, or a dataclass with no special methods",
)
ATTRIBUTE = Refusal("{}", "write it as a loop, or keep a table of it")
OPERATION = Refusal("{}", "work on the items one at a time")
CHANGED_TABLE = Refusal(
    "a change to a table from outside the function", "change a copy, such as `list(table)`"
)
CHANGED_OBJECT = Refusal(
    "a change to an attribute", "make a new object, as with `dataclasses.replace`"
)
CHANGED_SET = Refusal("a change to a set of the position's cells", "use `|` and `-`, or `set(...)`")
COPY = Refusal("`{}`", "build the new position from parts, as with `list(row)` and `replace`")
DECORATOR = Refusal("a decorator inside a rule", "take it off, or move the function into `game`")
CHANGED_TUPLE = Refusal("a change to what may be a tuple", "change a copy, made by `list(...)`")
SET_ORDER = Refusal("the order of {}", "put `sorted(...)` round it here, or use a list")
SET_RANK = Refusal("the sorting of sets, or their `min` or `max`", "give a `key`, such as `len`")
CELLS = Refusal("{} on Cells", "use `|`, `&`, `-` and `^` with sets, or make a list of them")
MIXED = Refusal("{} in one variable, list or result", "give each its own variable or list")
UNHELD = Refusal(
    "{} in a list, or in a variable that changes",
    "use it where it is made; or choose by `if`, or keep a list of its items",
)
MIXED_ROWS = Refusal("{} of what may be a list or a tuple", "put `tuple(...)` round both sides")
REUSED = Refusal("a generator that may be read twice", "make a list of it")
TWO_GENERATORS = Refusal("`zip` of two generators", "put `list(...)` round one of them")
IS = Refusal("`is` between {}", "compare with `==`, not with `is`")
LENGTH = Refusal("`*` in a call, on a sequence of varying length", "pass the sequence itself")
NESTING = Refusal("a value that is nested in itself", "keep a flat list")
UNFORESEEN = Refusal("code that the compiler fails on ({})", "write it more plainly")
UNLIKE = Refusal("{} in a position", "build each part in the type that the start has")
RESULT = Refusal("{} as a rule's result", "return integers, or tuples of them")

# These say that a value is of the wrong kind, which may only follow from an earlier refusal.
OF_KINDS = (
    ATTRIBUTE,
    OPERATION,
    CHANGED_TUPLE,
    MIXED,
    UNHELD,
    IS,
    LENGTH,
    RESULT,
    STRING,
    CELLS,
    UNLIKE,
)
LEFT_TO_NUMBA = {NUMPY.rewrite, NO_SOURCE.rewrite}

_LIBRARIES = {*sys.stdlib_module_names - {"builtins"}, "numpy"}
_BY_SYNTAX: dict[type, tuple[Refusal, str]] = {
    **dict.fromkeys((ast.Try, ast.TryStar), (TRY, "")),
    **dict.fromkeys((ast.Import, ast.ImportFrom), (IMPORT, "")),
    **dict.fromkeys((ast.Yield, ast.YieldFrom), (YIELD, "")),
    **{ast.With: (WITH, ""), ast.Match: (MATCH, ""), ast.ClassDef: (CLASS, "")},
    **{ast.Global: (GLOBAL, ""), ast.Nonlocal: (NONLOCAL, "")},
    ast.JoinedStr: (TEXT, "an f-string"),
    ast.Slice: (NUMPY, "a slice of several dimensions"),
}


def of_syntax(node: ast.AST) -> tuple[Refusal, str]:
    return _BY_SYNTAX.get(type(node), (SYNTAX, f"`{type(node).__name__}`"))


def of_function(function: object) -> tuple[Refusal, str]:
    """For one that is not a game's own, and that the translation does not know."""
    name = getattr(function, "__name__", type(function).__name__)
    owner = getattr(function, "__self__", None)
    module = str(getattr(function, "__module__", None) or type(owner).__module__).lstrip("_")
    if "random" in module or module == "secrets":
        return CHANCE, f"random.{name}"
    if module == "copy":
        return COPY, f"copy.{name}"
    if function is float:
        return FLOAT, "`float`"
    if isinstance(getattr(function, "__objclass__", None), type):
        return STRING, f"`.{name}`"
    if function in (str, repr, format):
        return TEXT, f"`{name}`"
    is_built_in = getattr(builtins, name, None) is function
    if isinstance(function, type) and not is_built_in and module.split(".")[0] not in _LIBRARIES:
        return OBJECT, name
    return FUNCTION, name if module == "builtins" else f"{module}.{name}"
