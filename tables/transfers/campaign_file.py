"""The campaign file: a header and the log, as JSON. docs/campaign-file.md describes it."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Raw, Struct

from rules.engine.refusal import Refusal, require
from rules.engine.text import shortened
from rules.registry import GAMES

FORMAT = "smallhours-campaign"
VERSION = 2  # Raise it whenever an earlier release could not read a new file, so that it says why.
MEGABYTE = 1_000_000
SIZE_LIMIT = 200 * MEGABYTE
ENTRY_LIMIT = 500_000

FOREIGN = "This is not a Small Hours campaign file. Choose the .json file that “Export campaign” gave you."
UPGRADE = "Upgrade Small Hours on this server, then import it again."

Moment = Annotated[datetime, Meta(tz=True)]


class Label(Struct):
    """What every version of the file begins with."""

    format: Any = None
    version: Any = None


class Header(Struct, forbid_unknown_fields=True):
    format: str
    version: int
    game: str
    created: Moment
    invitation_open: bool
    entry_count: int


class CampaignFile(Header):
    entries: list[Raw]  # each a `FiledEntry`, decoded only when its turn comes


class FiledEntry(Struct, forbid_unknown_fields=True):
    seq: int
    at: Moment
    seat: int | None
    events: Raw


def encode(header: Header, entries: Iterable[FiledEntry]) -> Iterator[bytes]:
    """An entry a line, so that the file can be read, searched and compared as text."""
    yield msgspec.json.encode(header).removesuffix(b"}") + b',"entries":['
    for entry in entries:
        yield (b"\n" if entry.seq == 1 else b",\n") + msgspec.json.encode(entry)
    yield b"\n]}\n"


def require_size(size: int) -> None:
    require(size <= SIZE_LIMIT, f"This file is too large: a campaign file can be up to {SIZE_LIMIT // MEGABYTE} MB.")


def decode(data: bytes) -> CampaignFile:
    """The file, or a `Refusal` that says what is wrong with it. Its entries are yet to be read."""
    require(data, "This file is empty.")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal("This file is not UTF-8 text. If it is a campaign file, save it again as UTF-8.") from None
    try:
        _require_known(msgspec.json.decode(text, type=Label))
    except msgspec.ValidationError:
        raise Refusal(FOREIGN) from None
    except RecursionError:
        raise Refusal("This file is nested too deeply to be a campaign file.") from None
    except msgspec.DecodeError as error:
        raise Refusal(f"This file is damaged or cut short: {error}." if FORMAT in text else FOREIGN) from None
    try:
        file = msgspec.json.decode(text, type=CampaignFile)
    except msgspec.ValidationError as error:
        raise Refusal(f"This file is damaged: {shortened(str(error), 200)}.") from None
    require(file.game in GAMES, f"This campaign plays “{shortened(file.game, 40)}”, which is not here. {UPGRADE}")
    require(len(file.entries) <= ENTRY_LIMIT, f"This campaign is too long: the limit is {ENTRY_LIMIT:,} entries.")
    require(
        len(file.entries) == file.entry_count,
        f"This file is damaged: it should hold {file.entry_count:,} entries, and holds {len(file.entries):,}.",
    )
    return file


def _require_known(label: Label) -> None:
    require(label.format == FORMAT, FOREIGN)
    require(type(label.version) is int and label.version >= 1, "This file is damaged: it has no version number.")
    require(
        label.version <= VERSION,
        f"This file is from a newer Small Hours: it is version {label.version}, and this server reads up to "
        f"{VERSION}. {UPGRADE}",
    )
