"""Prints each kernel's share of the CPU time of a solve. Solve the game once beforehand."""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable
from typing import Any
from unittest.mock import patch

from measure import print_row

import strongsolve
from strongsolve.solver.compiler.program import Program


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spec")
    spec, bind = parser.parse_args().spec, Program.__call__
    calls: dict[str, list[float]] = defaultdict(list)

    def bind_timed(program: Program, kernel: Callable[..., Any]) -> Callable[..., Any]:
        compiled, times = bind(program, kernel), calls[kernel.__name__]

        def timed(*arguments: Any) -> Any:
            began = time.thread_time()
            try:
                return compiled(*arguments)
            finally:
                times.append(time.thread_time() - began)

        # The solver compiles ahead through the kernel's own `prepare`.
        vars(timed)["prepare"] = getattr(compiled, "prepare", None)
        return timed

    began = time.perf_counter()
    with patch.object(Program, "__call__", bind_timed):
        strongsolve.solve(spec).close()
    total = time.process_time()
    seconds = {name: sum(times) for name, times in calls.items() if sum(times) > total / 50}
    seconds["the rest"] = total - sum(seconds.values())
    print_row(f"{spec}, in {time.perf_counter() - began:.1f} s", "CPU time", "share", header=True)
    for name in sorted(seconds, key=seconds.__getitem__, reverse=True):
        print_row(name, f"{seconds[name]:.1f} s", f"{seconds[name] / total:.0%}")


if __name__ == "__main__":
    main()
