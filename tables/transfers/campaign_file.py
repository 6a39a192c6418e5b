"""The campaign file: a header, the log, the World and the pictures, as JSON. docs/formats.md describes it."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from typing import IO, Annotated, Any

import msgspec
from msgspec import Meta, Raw, Struct

from rules.core.refusal import Refusal, require
from rules.core.text import shortened
from rules.registry import GAMES
from tables.campaigns.space import MEGABYTE
from tables.json_reader import VALUE_LIMIT, JsonReader, TooLong
from tables.limits.long_work import steps
from tables.pictures.album import PICTURE_LIMIT, PackedPicture
from tables.transfers import world_rows

FORMAT = "smallhours-campaign"
VERSION = 3  # Raise it whenever an earlier release could not read a new file, so that it says why.
SIZE_LIMIT = 200 * MEGABYTE
ENTRY_LIMIT = 500_000
HEADER_LIMIT = 10_000  # bytes

FOREIGN = "This is not a Small Hours campaign file. Choose the .json file that “Export campaign” gave you."
UPGRADE = "Upgrade Small Hours on this server, then import it again."

_ENTRY_COUNT = re.compile(rb'"entry_count":(\d{1,9})')

Moment = Annotated[datetime, Meta(tz=True)]


class Header(Struct, forbid_unknown_fields=True):
    format: str
    version: int
    game: str
    created: Moment
    invitation_open: bool
    entry_count: int
    whispers_left_out: bool = False
    cards_dealt_afresh: bool = False


class FileEntry(Struct, forbid_unknown_fields=True):
    seq: int
    at: Moment
    seat: int | None
    events: Raw


class CampaignFile(Struct):
    header: Header
    entries: list[bytes]  # each a `FileEntry` as JSON, which takes less memory than the object
    world: list[world_rows.Row] = []
    pictures: list[PackedPicture] = []


read_entry = msgspec.json.Decoder(FileEntry).decode

# The lists that may follow the log, each with the reader of an item and the most items.
_LISTS: dict[bytes, tuple[Callable[[bytes], Any], int]] = {
    b'"world"': (msgspec.json.Decoder(world_rows.Row).decode, world_rows.ROW_LIMIT),
    b'"pictures"': (msgspec.json.Decoder(PackedPicture).decode, PICTURE_LIMIT),
}


def encode(
    header: Header,
    entries: Iterable[FileEntry],
    world: Iterable[world_rows.Row] = (),
    pictures: Iterable[PackedPicture] = (),
) -> Iterator[bytes]:
    """An entry a line, so that the file can be read, searched and compared as text."""
    yield msgspec.json.encode(header).removesuffix(b"}") + b',"entries":['
    for entry in entries:
        yield (b"\n" if entry.seq == 1 else b",\n") + msgspec.json.encode(entry)
    for key, items in zip(_LISTS, (world, pictures), strict=True):
        yield b"\n],%b:[" % key
        for place, item in enumerate(items):
            yield (b",\n" if place else b"\n") + msgspec.json.encode(item)
    yield b"\n]}\n"


def read(source: IO[bytes], size_limit: int = SIZE_LIMIT) -> CampaignFile:
    """The file, or a `Refusal` that says what is wrong with it. Its events are not checked yet."""
    reader, fields, entries = JsonReader(source, size_limit), bytearray(), list[bytes]()
    lists: dict[bytes, list[Any]] = {}
    problem = ""
    try:
        require(reader.peek(), "This file is empty.")
        _scan(reader, fields, entries, lists)
    except UnicodeDecodeError:
        raise Refusal("This file is not UTF-8 text. If it is a campaign file, save it again as UTF-8.") from None
    except RecursionError:
        raise Refusal("This file is nested too deeply to be a campaign file.") from None
    except TooLong:
        problem = (
            f"This file is damaged at entry {len(entries) + 1}: an entry can be up to {VALUE_LIMIT // MEGABYTE} MB."
        )
    except msgspec.DecodeError as error:
        problem = f"This file is damaged at entry {len(entries) + 1}: {shortened(str(error), 200)}."
    except ValueError as error:
        problem = f"This file is damaged or cut short: {shortened(str(error), 200)}, after {len(entries):,} entries."
    header = _header(b"{%b}" % bytes(fields[1:]), problem, bool(entries))
    require(header.game in GAMES, f"This campaign plays “{shortened(header.game, 40)}”, which is not here. {UPGRADE}")
    require(
        len(entries) == header.entry_count,
        f"This file is damaged: it should hold {header.entry_count:,} entries, and holds {len(entries):,}.",
    )
    return CampaignFile(header, entries, *(lists.get(key, []) for key in _LISTS))


def _scan(reader: JsonReader, fields: bytearray, entries: list[bytes], lists: dict[bytes, list[Any]]) -> None:
    """Fills in the header's `fields` and the `entries`, so that the caller has what came before an error."""
    listed = False
    for _ in reader.items("{", "}"):
        key = _header_value(reader, fields)
        reader.take(":")
        if key in _LISTS and key not in lists:
            lists[key] = _scan_list(reader, key)
            continue
        if key != b'"entries"' or listed:
            fields += b",%b:%b" % (key, _header_value(reader, fields))
            continue
        listed = True
        promised = _ENTRY_COUNT.search(fields)
        for _ in steps(reader.items("[", "]"), "Reading the file", int(promised[1]) if promised else 0):
            require(len(entries) < ENTRY_LIMIT, f"This campaign is too long: the limit is {ENTRY_LIMIT:,} entries.")
            read_entry(entry := reader.value())
            entries.append(entry)
    if reader.peek():
        raise ValueError("More follows its end")


def _scan_list(reader: JsonReader, key: bytes) -> list[Any]:
    (read_item, limit), items = _LISTS[key], list[Any]()
    for _ in steps(reader.items("[", "]")):
        require(len(items) < limit, f"This campaign is too large: {key.decode()} can hold {limit:,} items.")
        try:
            items.append(read_item(reader.value()))
        except (TooLong, msgspec.DecodeError) as error:
            raise ValueError(f"Item {len(items) + 1} of {key.decode()}: {str(error) or 'too long'}") from None
    return items


def _header_value(reader: JsonReader, fields: bytearray) -> bytes:
    with suppress(TooLong):
        if len(fields) + len(value := reader.value()) <= HEADER_LIMIT:
            return value
    raise ValueError(f"Its header is longer than {HEADER_LIMIT:,} bytes")


def _header(fields: bytes, problem: str, has_entries: bool) -> Header:
    """A foreign or newer file may be laid out in any way, so that is said before any `problem` in reading it."""
    try:
        found: dict[str, Any] = json.loads(fields)
    except (ValueError, RecursionError):
        raise Refusal(FOREIGN) from None
    require(found.get("format") == FORMAT or (problem and has_entries), FOREIGN)
    version = found.get("version")
    if type(version) is int and version > VERSION:
        raise Refusal(
            f"This file is from a newer Small Hours: it is version {version}, and this server reads up to {VERSION}. "
            + UPGRADE
        )
    require(not problem, problem)
    require(type(version) is int and version >= 1, "This file is damaged: it has no version number.")
    try:
        return msgspec.json.decode(fields, type=Header)
    except msgspec.DecodeError as error:
        raise Refusal(f"This file is damaged: {shortened(str(error), 200)}.") from None
