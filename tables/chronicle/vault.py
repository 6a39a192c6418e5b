"""The book as a zip of linked Markdown files, which Obsidian opens as a vault."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from io import BytesIO
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from rules.core.story import Line
from rules.core.text import folded, one_line
from tables.characters.models import Character
from tables.chronicle import captions, recaps, sheets
from tables.chronicle.markdown import night_blocks, plain
from tables.chronicle.reading import Reading, history_page, number, one_of
from tables.limits.long_work import steps
from tables.limits.progress import with_progress
from tables.limits.quotas import Quota
from tables.pages import download, reporting
from tables.pictures import album
from tables.profiles.editing import portrait_owner
from tables.profiles.reading import public
from tables.prose import Mention, as_markdown
from tables.world.models import lookup

DOWNLOADS = Quota("downloads of this book", 60, 60)
CONTENTS = "Contents"
STEM_LIMIT = 48  # characters, which at four bytes each fit any file system

_UNSAFE = re.compile(r"[^\w '’-]")
_RESERVED = re.compile(r"(con|prn|aux|nul|(com|lpt)[\d¹²³])?", re.IGNORECASE)  # by Windows, or empty
_BLOCK_SIGNS = re.compile(r"(?: *(?:#{1,6}|[-*+>]|\d{1,9}[.)]) )*")  # of headings, lists and quotations


@with_progress
@history_page
def download_vault(request: HttpRequest, reading: Reading) -> HttpResponse:
    vault, packed = Vault(reading, number(request, "character")), BytesIO()
    with reporting(request):
        DOWNLOADS.use(f"{reading.campaign.slug} {reading.seated}")
        with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
            for path, blocks in vault.notes():
                archive.writestr(f"{path}.md", "\n\n".join(filter(None, blocks)) + "\n")
            for path, picture in vault.portraits():
                archive.writestr(f"{path}.webp", picture)
        return download(packed.getvalue(), "application/zip", reading.campaign.file_name("book.zip"))
    return redirect(reading.home)


class Vault:
    def __init__(self, reading: Reading, hero: int | None) -> None:
        self.reading, self.campaign = reading, reading.campaign
        self.cast = recaps.cast(reading)
        self.hero = None if hero is None else one_of(self.cast, hero)
        self.nights = range(1, self.campaign.night + 1)
        self.captions = captions.read(reading, self.nights)
        self.players = reading.players()
        self.profiles = public(self.campaign)
        self.paths = _paths("Characters", {number: row.name for number, row in self.cast.items()})
        # A read-only link cannot read the World.
        pages = reading.world.pages.exclude(text="").order_by("lookup", "pk")
        self.pages = pages if reading.seated else pages.none()
        self.page_names = dict(self.pages.values_list("pk", "name"))
        self.page_paths = _paths("World", self.page_names)
        self.mentioned = dict(self._mentionable())

    def notes(self) -> Iterator[tuple[str, list[str]]]:
        """Each file's path and blocks. A night is let go before the next is read."""
        told: dict[int, set[int]] = {}  # who appears in each night
        retold = recaps.retold(self.reading, self.cast, self.nights, self.hero.number if self.hero else None)
        for recap in steps(retold, "Retelling the nights", len(self.nights)):
            if any(scene.paragraphs for scene in recap.scenes):
                told[recap.night] = recap.characters & self.cast.keys()
                links = [_link(CONTENTS, f"../{CONTENTS}"), *(self._who(n, "../") for n in sorted(told[recap.night]))]
                story = night_blocks(self.campaign, self.cast, self.captions, recap, partial(self._prose, root="../"))
                heading = f"# {plain(self.captions.heading(recap.night))}"
                yield _night_path(recap.night), [heading, " · ".join(links), *story]
        appearing = sorted(set[int]().union(*told.values())) if self.hero else list(self.cast)
        for character in steps(appearing, "Writing up the cast"):
            nights = [night for night, present in told.items() if character in present]
            yield self.paths[character], list(self._character(self.cast[character], nights))
        for page in steps(self.pages.only("name", "text").iterator(), "Copying the World", len(self.page_paths)):
            if path := self.page_paths.get(page.pk):  # unless it was made meanwhile
                yield path, [f"# {plain(page.name)}", "\n".join(map(self._page_line, page.text.splitlines()))]
        yield CONTENTS, list(self._contents(appearing, list(told)))

    def portraits(self) -> Iterator[tuple[str, bytes]]:
        paths = {portrait_owner(number): self.paths[number] for number, row in self.cast.items() if row.portrait}
        return ((paths[picture.owner], picture.data) for picture in album.packed(self.campaign.pk, paths))

    def _mentionable(self) -> Iterator[tuple[str, tuple[str, str]]]:
        """Each folded name, with the present name and the path that it leads to. A later one wins."""
        pages = {pk: (name, self.page_paths[pk]) for pk, name in self.page_names.items()}
        former = self.reading.world.aliases.values_list("lookup", "page")
        yield from ((lookup(name), (name, path)) for name, path in pages.values())
        yield from ((name, pages[pk]) for name, pk in former if pk in pages)
        for row in [self.hero] if self.hero else self.cast.values():
            yield lookup(row.name), (row.name, self.paths[row.number])

    def _prose(self, written: Line | str, root: str) -> str:
        def link(mention: Mention) -> str:
            name, path = self.mentioned.get(lookup(mention.name), ("", ""))
            return path and _link(mention.name if lookup(name) == lookup(mention.name) else name, root + path)

        return as_markdown(written, link)

    def _page_line(self, line: str) -> str:
        """A page is Markdown, but Obsidian would run its HTML and fetch its images, so most signs are escaped."""
        signs = match[0] if (match := _BLOCK_SIGNS.match(line)) else ""
        return signs + self._prose(line.removeprefix(signs), "../")

    def _contents(self, appearing: list[int], nights: list[int]) -> Iterator[str]:
        yield f"# {plain(self.campaign.name)}" + (f": {plain(self.hero.name)}" if self.hero else "")
        yield from (self._prose(line, "") for line in self.captions.premise)
        yield from _section("The cast", "\n".join(f"- {self._who(character, '')}" for character in appearing))
        yield from _section("The nights", self._listing(nights, ""))
        yield from self._epilogue(0, "")
        pages = (f"- {_link(name, self.page_paths[pk])}" for pk, name in self.page_names.items())
        yield from _section("The World", "\n".join(pages))

    def _character(self, row: Character, nights: list[int]) -> Iterator[str]:
        yield f"# {plain(row.name)}"
        yield f"![]({quote(f'../{self.paths[row.number]}')}.webp)" if row.portrait else ""
        facts = (row.kind, row.pronouns, row.status if row.status != "playing" else "")
        yield plain(", ".join([*filter(None, facts), f"played by {self.players[row.owner]}"]))
        if sheet := sheets.last_sheet(self.campaign.rules, self.reading.index.life(row.number)):
            yield "\n".join(f"- **{plain(fact.label)}:** {plain(fact.value)}" for fact in sheet.facts if fact.value)
            ties = (f"- **{plain(tie.name)}:** {plain(tie.standing)}" for tie in sheet.ties)
            yield from _section("Relationships", "\n".join(ties))
        for label, text in self.profiles.get(row.number, ()):
            yield from _section(label, self._prose(text, "../"))
        yield from _section("Nights", self._listing(nights, "../"))
        yield from self._epilogue(row.number, "../")

    def _epilogue(self, character: int, root: str) -> list[str]:
        lines = self.captions.epilogues.get(character, ())
        return _section("Epilogue", "\n\n".join(self._prose(line, root) for line in lines))

    def _listing(self, nights: list[int], root: str) -> str:
        return "\n".join(f"- {_link(self.captions.heading(night), root + _night_path(night))}" for night in nights)

    def _who(self, character: int, root: str) -> str:
        return _link(self.cast[character].name, root + self.paths[character])


def _paths(folder: str, names: Mapping[int, str]) -> dict[int, str]:
    """Names that every file system takes, and that differ even where it ignores letter case."""
    paths, taken = {}, set()
    for place, (key, name) in enumerate(names.items(), 1):
        stem = one_line(_UNSAFE.sub("", name))[:STEM_LIMIT].strip()
        if _RESERVED.fullmatch(stem) or folded(stem) in taken:
            stem = f"{stem} ({place})".strip()
        taken.add(folded(stem))
        paths[key] = f"{folder}/{stem}"
    return paths


def _night_path(night: int) -> str:
    return f"Nights/Night {night}"


def _link(text: str, path: str) -> str:
    return f"[{plain(text)}]({quote(path)}.md)"


def _section(heading: str, body: str) -> list[str]:
    return [f"## {heading}", body] if body else []
