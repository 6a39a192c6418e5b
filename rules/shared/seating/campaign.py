"""The campaign's name, and archiving it."""

from typing import Any

from msgspec.structs import replace

from rules.core.refusal import STALE, require
from rules.core.story import Kind, Line
from rules.core.table import Role, Table
from rules.core.text import Name, isolated, one_line
from rules.engine.commands import Access, Command, Turn
from rules.engine.events import Event
from rules.engine.offers import Button, Field, Offer, Section
from rules.shared.seating.seats import SeatTaken


class CampaignNamed(Event, frozen=True, tag="campaign_named"):
    lasting = True
    name: str

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return replace(table, name=self.name)

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"The campaign is called “{isolated(self.name)}”.", Kind.TABLE),)


class StartCampaign(Command, frozen=True, tag="start_campaign"):
    access = Access.SERVER
    name: Name
    gm: Name

    def decide(self, turn: Turn[Any]) -> None:
        turn.emit(CampaignNamed(self.name), SeatTaken(1, self.gm, Role.GM))


class RenameCampaign(Command, frozen=True, tag="rename_campaign"):
    access = Access.GM
    while_paused = while_archived = True
    name: Name

    def decide(self, turn: Turn[Any]) -> None:
        name = one_line(self.name)
        require(name, "A campaign needs a name.")
        require(name != turn.table.name, "That is its name already.")
        turn.emit(CampaignNamed(name))


class CampaignArchived(Event, frozen=True, tag="campaign_archived"):
    lasting = True
    archived: bool

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return replace(table, archived=self.archived)

    def tell(self) -> tuple[Line, ...]:
        return (Line("The campaign is archived." if self.archived else "The campaign is open again.", Kind.TABLE),)


class ArchiveCampaign(Command, frozen=True, tag="archive_campaign"):
    access = Access.GM
    while_paused = while_archived = while_full = True
    archived: bool

    def decide(self, turn: Turn[Any]) -> None:
        require(self.archived != turn.table.archived, STALE)
        turn.emit(CampaignArchived(self.archived))


def section(table: Table[Any]) -> Section:
    name = (Field("name", "Campaign name"),)
    rename = Offer("rename-campaign", (Button("Rename", RenameCampaign(table.name)),), fields=name)
    if table.archived:
        button = Button("Reopen the campaign", ArchiveCampaign(False), confirm="Reopen this campaign for play?")
        text = "It is archived, so nothing can be played."
    else:
        button = Button("Archive the campaign", ArchiveCampaign(True), tone="quiet", confirm="Archive this campaign?")
        text = "An archived campaign can be read but not played, and you can reopen it."
    return Section("campaign", "Campaign", (rename, Offer("archive-campaign", (button,), text=text)))
