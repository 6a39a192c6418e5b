"""Reading and writing a pack. Anyone can write one, so it is read a bounded value at a time."""

import json
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import IO, Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from rules.core.refusal import Refusal, require
from rules.core.text import Document, Name, Prose, shortened
from rules.kit.content import read_written
from rules.kit.roll_tables.packing import Tables
from tables.json_reader import VALUE_LIMIT, JsonReader, TooLong
from tables.limits.long_work import steps
from tables.pictures.album import PICTURE_LIMIT, PackedPicture
from tables.world.editing import ALIASES_KEPT
from tables.world.models import PAGE_LIMIT, PAGE_NAME_LIMIT, PageKind
from tables.world.ties import TIE_LIMIT

FORMAT, VERSION = "smallhours-pack", 1
SIZE_LIMIT = 100_000_000

FOREIGN = "This is not a Small Hours pack. Choose the .json file that “Save this World as a pack” gave you."

PageName = Annotated[str, Meta(min_length=1, max_length=PAGE_NAME_LIMIT)]


class PackedTie(Struct, forbid_unknown_fields=True, omit_defaults=True):
    label: Name
    to: PageName
    secret: bool = False


class PackedPage(Struct, forbid_unknown_fields=True, omit_defaults=True):
    kind: PageKind
    name: PageName
    text: Document = ""
    secret: Document = ""
    hidden: bool = True
    segments: Literal[4, 6, 8] = 6
    formerly: Annotated[tuple[PageName, ...], Meta(max_length=ALIASES_KEPT)] = ()
    ties: Annotated[tuple[PackedTie, ...], Meta(max_length=TIE_LIMIT)] = ()
    picture: str = ""  # the `owner` of one of the pack's pictures


class Pack(Struct, forbid_unknown_fields=True):
    format: str
    version: int
    title: Name = ""
    premise: Prose = ""
    tables: Tables = {}
    pages: list[PackedPage] = []
    pictures: list[PackedPicture] = []


_LISTS: dict[str, tuple[type, int]] = {"pages": (PackedPage, PAGE_LIMIT), "pictures": (PackedPicture, PICTURE_LIMIT)}


def encode(pack: Pack) -> Iterator[bytes]:
    """A page a line, so that the file can be read and compared as text."""
    header = {field: getattr(pack, field) for field in Pack.__struct_fields__ if field not in _LISTS}
    yield msgspec.json.encode(header).removesuffix(b"}")
    for field in _LISTS:
        yield b',\n"%b":[\n%b\n]' % (field.encode(), b",\n".join(map(msgspec.json.encode, getattr(pack, field))))
    yield b"}\n"


def read(source: IO[bytes]) -> Pack:
    """The pack, or a `Refusal` that says what is wrong with it."""
    header: dict[str, Any] = {}
    lists: dict[str, list[Any]] = {field: [] for field in _LISTS}
    problem = ""
    try:
        _scan(JsonReader(source, SIZE_LIMIT), header, lists)
    except UnicodeDecodeError:
        raise Refusal("This file is not UTF-8 text. If it is a pack, save it again as UTF-8.") from None
    except TooLong:
        problem = f"a page, a picture or its tables take more than {VALUE_LIMIT:,} characters"
    except (ValueError, RecursionError) as error:
        problem = f"{shortened(str(error), 200)}, after {len(lists['pages']):,} pages"
    require(header.get("format") == FORMAT or (problem and "format" not in header and any(lists.values())), FOREIGN)
    version = header.get("version")
    newer = f"This pack is version {version}, and this server reads up to {VERSION}. Upgrade Small Hours."
    require(type(version) is not int or version <= VERSION, newer)
    require(not problem, f"This pack is damaged: {problem}.")
    tables = read_written(header.pop("tables", {}))
    try:
        pack = msgspec.convert(header, Pack)
    except msgspec.ValidationError as error:
        raise Refusal(f"This pack is damaged: {shortened(str(error), 200)}.") from None
    pack.tables, pack.pages, pack.pictures = tables, lists["pages"], lists["pictures"]
    return pack


def _scan(reader: JsonReader, header: dict[str, Any], lists: dict[str, list[Any]]) -> None:
    for _ in reader.items("{", "}"):
        key = msgspec.json.decode(reader.value(), type=str)
        reader.take(":")
        if key in _LISTS:
            kind, limit = _LISTS[key]
            for _ in steps(reader.items("[", "]")):
                require(len(lists[key]) < limit, f"A pack holds at most {limit:,} {key}.")
                lists[key].append(msgspec.json.decode(reader.value(), type=kind))
        elif key in Pack.__struct_fields__ and key not in header:
            header[key] = msgspec.json.decode(reader.value())
        else:
            raise ValueError(f"It has an unknown or repeated field, {json.dumps(shortened(key, 40))}")
    if reader.peek():
        raise ValueError("More follows its end")


@cache
def starter(game: str) -> Pack | None:
    file = files(__package__) / "starters" / f"{game}.json"
    if not file.is_file():
        return None
    with file.open("rb") as source:
        return read(source)
