"""What a format's extractor gives back, and how a format is described."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple


class Register(IntEnum):
    PROSE = 0
    FRAGMENT = 1  # a heading, item or cell: its first capital and last stop are optional
    TERSE = 2  # a comment: no sentence needs its capital, and small words may be left out


class Block(NamedTuple):
    """A paragraph, heading or cell. `prose` lines up with the source from `start` on."""

    start: int
    prose: str
    register: Register = Register.PROSE


class Directive(NamedTuple):
    """An instruction to the checker, in a comment."""

    start: int
    end: int
    action: str  # off, on, ignore-next-line or ignore-file
    codes: tuple[str, ...]  # none means all


Extracted = Iterable[Block | Directive]


def whole_text(text: str, start: int) -> int:
    return len(text)


@dataclass(frozen=True)
class Format:
    name: str
    extract: Callable[[str], Extracted]
    # The end of the section that starts at an offset. A section means the same alone as in its
    # document, and where it ends depends on no text past the line that follows it.
    section_end: Callable[[str, int], int] = whole_text
    is_code: bool = False
