"""What a format's extractor gives back, and how a format is described."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

LINE_BREAK = r"(?:\r\n?+|\n)"


class Block(NamedTuple):
    """A paragraph, heading or cell. `prose` lines up with the source from `start` on."""

    start: int
    prose: str
    fragment: bool = False  # it need not be made of whole sentences


@dataclass(frozen=True)
class Format:
    name: str
    # The end of the section that starts at an offset. A section means the same alone as in its
    # document, and where it ends depends on no text past the line that follows it.
    section_end: Callable[[str, int], int]
    blocks: Callable[[str], Iterator[Block]]
