"""Describes the public surface, as lines of text. Each line is one thing that a program may use.

`python tests/compatibility/surface.py` adds new names and flags to their lists. It removes none.
"""

import argparse
import dataclasses
import inspect
import pkgutil
from enum import Enum
from importlib import import_module
from pathlib import Path
from types import GenericAlias, UnionType

import strongsolve
from strongsolve import kit
from strongsolve.loading.catalogue import game_names, load
from strongsolve.scripts import commands

FOLDER = Path(__file__).parent
# These classes have further members, for the program's own use.
INSIDE = {"by_ply", "by_record", "remoteness_of", "tier_count", "exit_status", "derived"}
INSIDE |= {"by_ply_mistakes", "sampled_because", "side_names"}
CONSTRUCTED = {"Blocks", "Cells", "Commentary", "Game", "Grid", "Part", "Picture", "Setup"}
CONSTRUCTED |= {"ShortGame", "Tier"}


def pinned(name):
    return set((FOLDER / name).read_text().splitlines())


def python_names():
    for module in (strongsolve, kit):
        for name in module.__all__:
            yield f"{module.__name__}.{name}"
            yield from members(name, getattr(module, name))


def members(name, thing):
    if isinstance(thing, GenericAlias | UnionType):
        yield f"{name} = {thing}"
    elif not inspect.isclass(thing):
        yield from parameters(name, thing)
    elif issubclass(thing, Enum):
        yield from (f"{name}.{member.name} = {member.value}" for member in thing)
    elif issubclass(thing, Exception):
        yield f"{name} is a {' and a '.join(base.__name__ for base in thing.__bases__)}"
    else:
        if name in CONSTRUCTED:
            yield from parameters(name, thing)
        fields = dataclasses.fields(thing) if dataclasses.is_dataclass(thing) else ()
        for member in {*vars(thing), *(field.name for field in fields)} - INSIDE:
            if not member.startswith("_"):
                yield f"{name}.{member}"
                is_method = inspect.isroutine(method := getattr(thing, member, None))
                if is_method and (name == "Geometry" or not fields):
                    yield from parameters(f"{name}.{member}", method)


def parameters(name, function):
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        default = getattr(parameter.default, "__name__", repr(parameter.default))
        where = "by name" if parameter.kind is parameter.KEYWORD_ONLY else f"in place {place}"
        how = "required" if parameter.default is parameter.empty else f"default {default}"
        if parameter.name != "self":
            yield f"{name}({parameter.name}) {where}, {how}"


def parsers():
    for module in pkgutil.iter_modules(commands.__path__):
        command = import_module(f"{commands.__name__}.{module.name}")
        parser = argparse.ArgumentParser(description=command.__doc__, add_help=False)
        command.configure(parser)
        yield module.name, parser


def flags():
    for name, parser in parsers():
        for action in parser._actions:
            for flag in action.option_strings:
                yield f"{name} {flag}{'' if action.nargs == 0 else ' VALUE'}"
                yield from (f"{name} {flag} {choice}" for choice in action.choices or ())
        words = [action for action in parser._actions if not action.option_strings]
        yield from (
            f"{name} word {place}: {word.metavar}{word.nargs or ''}"
            for place, word in enumerate(words, 1)
        )
    yield from (f"spec {load(name).spec}" for name in game_names())


def json_fields(value, path):
    """The path to each field. Keys that are data, such as a remoteness, are left out."""
    if isinstance(value, list):
        for item in value:
            yield from json_fields(item, f"{path}[]")
    elif isinstance(value, dict):
        for key in filter(str.isidentifier, value):
            yield f"{path}.{key}"
            yield from json_fields(value[key], f"{path}.{key}")


LISTS = {"names.txt": python_names, "flags.txt": flags}

if __name__ == "__main__":
    for file, lines in LISTS.items():
        (FOLDER / file).write_text(
            "".join(f"{line}\n" for line in sorted({*pinned(file), *lines()}))
        )
