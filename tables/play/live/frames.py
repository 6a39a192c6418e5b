"""What travels on a table's socket."""

from enum import IntEnum
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

# More than a full table offers one seat.
MOST_UNFOLDED = 200


class Request(Struct, frozen=True, forbid_unknown_fields=True):
    """From the browser: a move, what it now has open, how far it has read, or else "are you there?"."""

    id: Annotated[str, Meta(pattern=r"\A[\w-]{0,64}\Z")] = ""
    move: dict[str, Any] | None = None
    open: Annotated[str, Meta(max_length=64)] | None = None  # a drawer
    unfolded: Annotated[tuple[str, ...], Meta(max_length=MOST_UNFOLDED)] | None = None  # offers, by key
    seen: Annotated[int, Meta(ge=0)] | None = None  # the page is in use, and shows the log up to here
    advised: bool = False  # its guest has answered the advice on keeping their seat


class Answer(Struct, frozen=True):
    id: str
    refusal: str = ""


class Push(Struct, frozen=True, omit_defaults=True):
    """To the browser, as a frame's first line. The rest is the HTML that brings its page up to entry `seq`."""

    seq: int
    stamp: int = 0  # when that entry was saved
    answer: Answer | None = None
    unsaved: bool = False  # the oldest move without an answer is still waiting for the database


class Coming(Struct, frozen=True):
    """To a browser that asks, before a long frame. It sees nothing of one until all has arrived."""

    coming: int  # bytes


class Close(IntEnum):
    BROKEN = 1011  # the page reconnects
    NO_DATABASE = 1013  # the page says so, and reconnects
    RELOAD = 4001  # the page is of another release, role or history
    NO_SEAT = 4003
    REPLACED = 4008  # the seat has too many sockets, and this was its oldest


_requests = msgspec.json.Decoder(Request)


def read(frame: str | bytes) -> Request | None:
    try:
        return _requests.decode(frame)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None
