"""What one page has been sent, and so what it lacks. Catching up and keeping up are the same thing."""

import asyncio
from collections.abc import Iterable

from rules.offers import Panel, Section
from rules.table.state import Actor
from rules.table.undo import undone_by
from tables.campaigns.access import invite_link
from tables.play import database, html, log
from tables.play.log import Head
from tables.play.room import Room
from tables.play.screen import Screen, Stage, invitation


class Feed:
    def __init__(self, room: Room, actor: Actor, origin: str, seq: int, drawer: str) -> None:
        self.room = room
        self.origin = origin
        self.seq = seq
        self.drawer = drawer
        self._screen: Screen = room.stage.screen(actor) if seq == room.stage.head.seq else {}
        self._invite: object = ...

    def is_behind(self, stage: Stage) -> bool:
        room = self.room
        return self.seq < stage.head.seq or self._invite != room.invite or self._screen["online"] != room.presence()

    def open(self, drawer: str) -> None:
        self.drawer = drawer
        self._screen.pop("drawer", None)

    async def advance(self, stage: Stage, actor: Actor) -> str:
        """The HTML that brings the page up to this stage, which must be the room's when it is called."""
        recent = self.room.since(self.seq)
        screen = stage.screen(actor) | {"online": self.room.presence(), "drawer": stage.drawer(actor, self.drawer)}
        if self._invite != self.room.invite:
            self._invite = self.room.invite
            screen["invitation"] = invitation(actor, invite_link(self.origin, self.room.invite))
        if recent is None:
            entries = await database.run(_read_entries, stage.head, self.seq, actor)
        else:
            entries = _appended("".join([told.to(actor) for told in recent]))
        if self.drawer and _has_long_notes(set(screen["drawer"]).difference(self._screen.get("drawer", ()))):
            content = entries + await asyncio.to_thread(html.difference, self._screen, screen)
        else:
            content = entries + html.difference(self._screen, screen, stage.mends)
        self._screen, self.seq = screen, stage.head.seq
        return content


def _has_long_notes(panels: Iterable[Panel]) -> bool:
    """A full notebook's Markdown can take over a second, which other tables must not wait for."""
    return sum(len(panel.data.markdown) for panel in panels if isinstance(panel.data, Section)) > 2_000


def _appended(entries: str) -> str:
    return html.partial("entries", "beforeend", entries) if entries else ""


def _read_entries(head: Head, seq: int, actor: Actor) -> str:
    oldest = head.seq - html.LOG_WINDOW
    records = log.records(head.campaign, head.game, max(seq, oldest), head.seq)
    if seq <= oldest:
        return html.partial("entries", "innerHTML", html.entries(records, actor))
    struck = []
    for record in records:
        if (undone := undone_by(record.events)) and oldest < undone <= seq:
            redrawn = html.entries(log.records(head.campaign, head.game, undone - 1, undone), actor)
            struck.append(html.partial(f"e{undone}", "outerMorph", redrawn) if redrawn else "")
    return "".join(struck) + _appended(html.entries(records, actor))
