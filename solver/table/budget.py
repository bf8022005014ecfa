"""The threads and the memory that a job may use."""

from dataclasses import dataclass, replace

from strongsolve import system
from strongsolve.db import layout
from strongsolve.kit.errors import ResourceError, StrongsolveError
from strongsolve.kit.sizes import parse_size, size_text

MOST_THREADS = 1024

# The interpreter, the libraries and the compiler at its peak; and a thread that packs a segment.
_PROCESS_BYTES = 250 << 20
_COMPILER_BYTES = 100 << 20
_THREAD_BYTES_PER_SEGMENT_SLOT = 6
_THREAD_BYTES = 4 << 20
_PLAIN_BYTES = 24 << 20  # a worker's own pages, or the arrays for one step
_WATCHED_STEP = 8 << 20  # what a thread may add between two looks


class NoRoom(ResourceError):
    """Tables do not fit the budget."""


@dataclass(frozen=True)
class Budget:
    """`limit` is the peak resident size, of which `overhead` is not for tables."""

    threads: int
    limit: int
    overhead: int

    @classmethod
    def of(cls, threads: int | None, memory: str | int | None, slots: int | None) -> "Budget":
        """From a user's settings, of which None means most of the machine."""
        if threads is not None and not 1 <= threads <= MOST_THREADS:
            raise StrongsolveError(f"threads must be from 1 to {MOST_THREADS}, not {threads}")
        limit = system.default_memory() if memory is None else parse_size(memory)
        threads = threads or system.default_threads()
        process = max(_PROCESS_BYTES, system.resident() + _COMPILER_BYTES)
        segment = min(slots or layout.SEGMENT_SLOTS, layout.SEGMENT_SLOTS)
        each = _THREAD_BYTES + _THREAD_BYTES_PER_SEGMENT_SLOT * segment
        return cls(threads, limit, process + threads * each)

    @property
    def room(self) -> int:
        """What is left for tables."""
        return self.limit - self.overhead

    def without_compiler(self) -> "Budget":
        """For a job that runs the rules in a process for each thread, and compiles nothing."""
        return replace(self, overhead=system.resident() + (self.threads + 1) * _PLAIN_BYTES)

    def less(self, size: int) -> "Budget":
        return replace(self, overhead=self.overhead + size)

    def require(self, size: int, purpose: str) -> None:
        if size > self.room:
            raise NoRoom(
                f"{purpose} needs {size_text(size + self.overhead)} of memory, and the budget is "
                f"{size_text(self.limit)} (see --memory)"
            )

    def watch(self, purpose: str) -> None:
        """For tables whose empty stretches take no memory, so that their size is not known."""
        self.require(system.resident() - self.overhead + self.threads * _WATCHED_STEP, purpose)
