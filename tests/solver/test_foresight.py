"""Kernels are compiled ahead for the types that they are then given."""

import pytest
import tiny

import strongsolve
from strongsolve.solver.checks import foresight, preflight
from strongsolve.solver.compiler.bundles import argument_type
from strongsolve.solver.compiler.program import Program


class Watched:
    def __init__(self, kernel, bound, form, calls):
        self._name, self._bound, self._calls = (kernel.__name__, form), bound, calls

    def call_with(self, *arguments):
        return self._name, tuple(map(argument_type, arguments))

    def __call__(self, *arguments):
        self._calls.add(self.call_with(*arguments))
        return self._bound(*arguments)


@pytest.mark.parametrize(
    ("spec", "compact"),
    [
        ("quixo:size=2", False),
        ("quixo:size=2", True),
        ("tictactoe", False),
        ("domineering:width=3,height=3", False),
        ("kalah:pits=2,seeds=1", False),
    ],
)
def test_kernels_are_foreseen_with_the_types_of_their_calls(spec, compact, tmp_path, monkeypatch):
    called, foreseen, bind, check = set(), set(), Program.__call__, preflight.checked_program

    def checked(job, pool, compiles, room):
        program = check(job, pool, compiles)
        calls = foresight.likely_calls(job, program, pool, room)
        foreseen.update(kernel.call_with(*arguments) for kernel, *arguments in calls)
        return program

    monkeypatch.setenv("STRONGSOLVE_COMPILE", "interpret")
    monkeypatch.setattr(preflight, "checked_program", checked)
    monkeypatch.setattr(
        Program,
        "__call__",
        lambda program, kernel: Watched(kernel, bind(program, kernel), program.form, called),
    )
    if compact:
        tiny.compact(monkeypatch)
    strongsolve.solve(spec, tmp_path / "game.h5").close()
    names = {name for (name, _), _ in foreseen}
    assert {call for call in called if call[0][0] in names} <= foreseen
    assert len(called & foreseen) > len(called) / 2
