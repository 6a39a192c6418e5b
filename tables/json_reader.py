"""Reads a JSON document one bounded value at a time.

Parsing a whole document can take thirty times its size in memory, and holds the interpreter's lock until it is done.
"""

import codecs
import json
import re
from collections.abc import Iterator
from typing import IO

from rules.core.refusal import require

# Characters. No value may be longer, and about twice as many are held at once.
VALUE_LIMIT = 1_000_000

_SPACE = re.compile(r"[ \t\r\n]*")
_DECODER = json.JSONDecoder()


class TooLong(ValueError):
    """A value is longer than `VALUE_LIMIT`."""


class JsonReader:
    """Raises `ValueError` for anything but JSON in UTF-8, and `RecursionError` for deep nesting."""

    def __init__(self, source: IO[bytes], size_limit: int) -> None:
        self._source, self._size, self._size_limit = source, 0, size_limit
        self._decode = codecs.getincrementaldecoder("utf-8-sig")().decode
        self._text, self._place, self._ended = "", 0, False

    def peek(self) -> str:
        """The next character that is not white space, or "" at the end."""
        while True:
            self._place = _SPACE.match(self._text, self._place).end()  # type: ignore[union-attr]
            # The margin lets an error just inside the limit be told from a value that the buffer cuts off.
            if self._ended or len(self._text) - self._place > VALUE_LIMIT + 20:
                return self._text[self._place : self._place + 1]
            more = self._source.read(VALUE_LIMIT)
            self._size += len(more)
            require(
                self._size <= self._size_limit,
                f"This file is too large: it can be up to {self._size_limit // 10**6} MB.",
            )
            self._ended = not more
            self._text, self._place = self._text[self._place :] + self._decode(more, self._ended), 0

    def take(self, expected: str) -> str:
        """Step past the next character, which must be one of these."""
        if not (mark := self.peek()) or mark not in expected:
            raise ValueError(f"Expecting {' or '.join(map(repr, expected))}")
        self._place += 1
        return mark

    def items(self, opening: str, closing: str) -> Iterator[None]:
        """Stops before each item of an array or object, for the caller to read it."""
        self.take(opening)
        mark = self.take(closing) if self.peek() == closing else ","
        while mark == ",":
            yield
            mark = self.take("," + closing)

    def value(self) -> bytes:
        """The next value, still as JSON."""
        self.peek()
        start = self._place
        try:
            _, self._place = _DECODER.raw_decode(self._text, start)
        except json.JSONDecodeError as error:
            stopped = len(self._text) if error.msg.startswith("Unterminated string") else error.pos
            raise TooLong() if stopped - start > VALUE_LIMIT else ValueError(error.msg.removesuffix(" at")) from None
        if self._place - start > VALUE_LIMIT:
            raise TooLong
        return self._text[start : self._place].encode()
