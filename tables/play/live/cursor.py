"""How far one page has been brought. Catching up and live delivery both send the difference from the latest version."""

from collections.abc import Sequence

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
    def __init__(self, room: Room, origin: str, seq: int, drawer: str, unfolded: Sequence[str] = ()) -> None:
        self.room = room
        self.origin = origin
        self.seq = seq
        self.drawer = drawer
        self.unfolded = unfolded  # the keys of the folded extras whose forms the page wants
        self._had_unfolded: Sequence[str] = ()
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
            content = entries + self._advance_panels(cache, actor)
        elif self.unfolded != self._had_unfolded:
            content = self._advance_panels(cache, actor)
        elif self._changes == self.room.changes:
            return content
        if self.drawer or self._changes != self.room.changes:
            content += await self._advance_unlogged(cache, actor)
        self._screens, self.seq = cache.screens, cache.head.seq
        return content

    def _advance_panels(self, cache: RenderCache, actor: Actor) -> str:
        had, had_unfolded, self._had_unfolded = self._screens, self._had_unfolded, self.unfolded
        if had and not (had_unfolded or self.unfolded):
            return cache.panels_after(had, actor)
        old = had.whole(actor, had_unfolded) if had else {}
        return cache.renderer.difference(old, cache.screens.whole(actor, self.unfolded))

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
