"""Times `cgt` and `grundy` as whole processes with a warm compile cache, and checks their answers.

    python benchmarks/theory.py

The status is 1 if an answer is wrong or a target is missed.
"""

import sys

from measure import PROGRAM, measure, megabytes, print_row

HUGE = 10**18
# The command, what it must print, and its target in seconds.
JOBS = (
    (("cgt", "1+*"), "1*", None),
    (("cgt", "[domineering:width=5,height=5]"), "value        0\n", 4),
    (("cgt", "[domineering:width=16,height=2]"), "stops        Left -1/2, Right -1\n", 3),
    (
        ("cgt", f"[nim @ {HUGE},5] + [octal @ {HUGE}] + [subtraction @ {HUGE}]"),
        f"*{HUGE + 4}",
        None,
    ),
    (("grundy", "subtraction:take=1,3,4,tokens=100000000"), "period 7,", 5),
    (("grundy", "subtraction:take=1,3,4,tokens=100000000", "--json"), '"period": 7,', 5),
    # No period shows within these heaps, so the kernel computes every one.
    (("grundy", "subtraction:take=1,3,4,99999999,tokens=100000000"), "no period", 5),
    (("grundy", "octal:code=0.16"), "period 149459, preperiod 105351", None),
)


def main() -> int:
    print_row("command", "seconds", "CPU seconds", "memory", "target", header=True)
    failed = False
    for words, expected, target in JOBS:
        measure([*PROGRAM, *words])
        seconds, cpu_seconds, peak, printed = measure([*PROGRAM, *words])
        verdict = "" if target is None else f"{target} s{' MISSED' if seconds > target else ''}"
        verdict += "" if expected in printed else " WRONG"
        failed |= verdict.endswith(("MISSED", "WRONG"))
        print_row(" ".join(words), f"{seconds:.2f}", f"{cpu_seconds:.2f}", megabytes(peak), verdict)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
