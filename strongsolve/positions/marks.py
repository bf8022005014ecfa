"""The bytes of a key, which is a position written so that it can be compared and read back.

A key is a style, then a body. A body is an integer below 128, or a tag and then ASCII, or a tag and
then the keys of its parts, with a separator that says how deep they lie. A style is what `==`
overlooks: without their styles, two keys are equal just if their positions are. docs/format.md has
the whole table.
"""

SEPARATORS = range(0x80, 0xB0)
END = b"\xff"  # follows each key in a row of them

# Styles. The first two carry a key, and `CLASS` a class's number, in digits of their own.
CARRIED, ORDER, THAWED, BOOL, FLOAT, CLASS, CELLS = (bytes([mark]) for mark in range(0xD0, 0xD7))

NONE, INTEGER, FRACTION, TEXT, UNICODE, BYTES = (bytes([mark]) for mark in range(0xE0, 0xE6))
TUPLE, SET, RECORD, MEMBER = (bytes([mark]) for mark in range(0xE6, 0xEA))
LIST, DICT, OBJECT, ARRAY, LIBRARY = (bytes([mark]) for mark in range(0xF0, 0xF5))

_HEX, _KEY_DIGITS, _CLASS_DIGITS = b"0123456789abcdef", range(0xB0, 0xC0), range(0xC0, 0xD0)
_TO_KEY_DIGITS = bytes.maketrans(_HEX, bytes(_KEY_DIGITS))
_TO_CLASS_DIGITS = bytes.maketrans(_HEX, bytes(_CLASS_DIGITS))
_TO_HEX = bytes.maketrans(bytes([*_KEY_DIGITS, *_CLASS_DIGITS]), _HEX * 2)

OF_NO_TYPE = bytes(_KEY_DIGITS) + CARRIED + ORDER  # the styles that do not tell a value's type
STYLES = OF_NO_TYPE + bytes(_CLASS_DIGITS) + THAWED + BOOL + FLOAT + CLASS + CELLS
# What is left of a key without these bytes is empty, unless its position can be changed, or
# holds more than `==` looks at.
UNCHANGING = bytes(set(range(256)) - {*CARRIED, *THAWED, *LIST, *DICT, *OBJECT, *ARRAY, *LIBRARY})


def overlooked(minds_types: bool) -> bytes:
    """The bytes that do not count when keys are compared."""
    return OF_NO_TYPE if minds_types else STYLES


def carrying(style: bytes, key: bytes) -> bytes:
    return style + key.hex().encode().translate(_TO_KEY_DIGITS)


def carried_by(style: bytes) -> bytes:
    return bytes.fromhex(style[1:].translate(_TO_HEX).decode())


def of_class(number: int) -> bytes:
    return CLASS + (b"%x" % number).translate(_TO_CLASS_DIGITS)


def class_in(style: bytes) -> int:
    return int(style[1:].translate(_TO_HEX), 16)
