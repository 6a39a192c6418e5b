"""What travels on a table's socket."""

from enum import IntEnum
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct


class Request(Struct, frozen=True, forbid_unknown_fields=True):
    """From the browser: a move, the drawer that is now open, or with neither, "are you there?"."""

    id: Annotated[str, Meta(pattern=r"\A[\w-]{0,64}\Z")] = ""
    move: dict[str, Any] | None = None
    open: Annotated[str, Meta(max_length=64)] | None = None


class Answer(Struct, frozen=True):
    id: str
    refusal: str = ""


class Push(Struct, frozen=True, omit_defaults=True):
    """To the browser: the HTML that brings its page up to entry `seq`."""

    seq: int
    content: str | None = None
    answer: Answer | None = None


class Close(IntEnum):
    TRY_AGAIN = 1013  # the page reconnects
    RELOAD = 4001  # the page is of another release, role or history
    NO_SEAT = 4003


_requests = msgspec.json.Decoder(Request)


def read(frame: str | bytes) -> Request | None:
    try:
        return _requests.decode(frame)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None
