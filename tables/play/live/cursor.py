"""How far one page has been brought. Catching up and live delivery both send the difference from the latest version."""

from rules.core.table import Actor
from tables.campaigns.access import invite_link
from tables.play.live import database
from tables.play.live.room import Room
from tables.play.log import load
from tables.play.log.load import Version
from tables.play.render import html
from tables.play.render.cache import RenderCache
from tables.play.render.html import Renderer, Screen
from tables.play.render.screens import invitation


class Cursor:
    def __init__(self, room: Room, origin: str, seq: int, drawer: str) -> None:
        self.room = room
        self.origin = origin
        self.seq = seq
        self.drawer = drawer
        self._screens = room.cache.screens if seq == room.cache.head.seq else None
        # The slots that the log alone does not decide, and the room's `changes` when they were drawn.
        self._unlogged: Screen = {}
        self._changes: int | None = None

    def open(self, drawer: str) -> None:
        self.drawer, self._changes = drawer, None
        self._unlogged.pop("drawer", None)

    async def advance(self, cache: RenderCache, actor: Actor) -> str:
        """The HTML that brings the page up to the cached version."""
        content = ""
        if self.seq < cache.head.seq:
            entries = cache.entries_after(self.seq, actor)
            if entries is None:
                entries = await database.run(_read_entries, cache.head, self.seq, actor)
            content = entries + cache.panels_after(self._screens, actor)
        elif self._changes == self.room.changes:
            return content
        if self.drawer or self._changes != self.room.changes:
            content += await self._advance_unlogged(cache, actor)
        self._screens, self.seq = cache.screens, cache.head.seq
        return content

    async def _advance_unlogged(self, cache: RenderCache, actor: Actor) -> str:
        had, drawer = self._unlogged, cache.screens.drawer(actor, self.drawer)
        link = invite_link(self.origin, self.room.invite)
        unlogged = {"online": self.room.presence(), "invitation": invitation(actor, link), "drawer": drawer}
        # A copy, because a drawer may be opened while this one is drawn.
        self._unlogged, self._changes = unlogged.copy(), self.room.changes
        return Renderer().difference(had, unlogged)


def _read_entries(head: Version, seq: int, actor: Actor) -> str:
    oldest = head.seq - html.LOG_WINDOW
    records = load.records(head.campaign, head.game, max(seq, oldest), head.seq)
    if seq <= oldest:
        return html.partial("entries", html.entries(records, actor), "innerHTML")
    altered = sorted({earlier for record in records for earlier in record.alters if earlier <= seq})
    again = load.records(head.campaign, head.game, seq, seq, also=[earlier for earlier in altered if earlier > oldest])
    shown = {record.seq: html.entries([record], actor) for record in again}
    # A page that lacks the entry ignores its removal, but learns from it that its summary of last night may be stale.
    redrawn = (
        html.partial(f"e{one}", shown.get(one, ""), "outerHTML" if shown.get(one) else "delete") for one in altered
    )
    return "".join(redrawn) + html.appended(html.entries(records, actor))
