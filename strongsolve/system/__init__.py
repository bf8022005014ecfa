"""All that depends on the operating system. No other module asks which one it is."""

from strongsolve.system.console import command_line, is_closed_pipe, print_anything, quoted_word
from strongsolve.system.files import (
    SharedFile,
    cache_folder,
    long_path,
    name_fault,
    replace,
    sync_file,
    sync_folder,
    with_slashes,
    without_drive,
)
from strongsolve.system.limits import (
    default_memory,
    default_threads,
    hardware,
    peak_resident,
    resident,
)
from strongsolve.system.locks import InUse, holding_folder
from strongsolve.system.memory import PAGE_BYTES, READING_IS_FREE, Region, reusing_freed_memory
from strongsolve.system.processes import (
    CAN_FORK,
    CAN_SIGNAL,
    HANG_UPS,
    KEYS,
    STOPPING,
    Helper,
    allow_quick_rebinding,
    exit_at_once,
    forked,
    process_context,
    spawned,
)

__all__ = [
    "CAN_FORK",
    "CAN_SIGNAL",
    "HANG_UPS",
    "KEYS",
    "PAGE_BYTES",
    "READING_IS_FREE",
    "STOPPING",
    "Helper",
    "InUse",
    "Region",
    "SharedFile",
    "allow_quick_rebinding",
    "cache_folder",
    "command_line",
    "default_memory",
    "default_threads",
    "exit_at_once",
    "forked",
    "hardware",
    "holding_folder",
    "is_closed_pipe",
    "long_path",
    "name_fault",
    "peak_resident",
    "print_anything",
    "process_context",
    "quoted_word",
    "replace",
    "resident",
    "reusing_freed_memory",
    "spawned",
    "sync_file",
    "sync_folder",
    "with_slashes",
    "without_drive",
]
