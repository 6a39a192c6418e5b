"""Campaigns, seats, characters and relationships as rows, written from the table whenever it changes them."""

from collections.abc import Sequence

from django.db import transaction
from django.dispatch import Signal
from msgspec import Struct

from tables.campaigns.models import Campaign, Holder, Seat, new_token
from tables.characters.models import Character, Relationship
from tables.play.index import stretches
from tables.play.log.changes import SheetChange
from tables.play.log.discarding import is_withdrawn
from tables.play.log.load import Version
from tables.play.log.sql import Row, execute_for_each, insert, update

_CHARACTER = f"(SELECT id FROM {Character._meta.db_table} WHERE campaign_id = %s AND number = %s)"
_TIES = Relationship._meta.db_table
_END_TIE = f"DELETE FROM {_TIES} WHERE character_id = {_CHARACTER} AND name = %s"
_ADD_TIE = f'INSERT INTO {_TIES} (character_id, name, standing, "over") VALUES ({_CHARACTER}, %s, %s, %s)'

# Sent with each `transition`, in its transaction, for the rows of apps that this one may not import.
written = Signal()


class Transition(Struct, frozen=True):
    """The version of a campaign that its rows show, and the one to bring them to."""

    before: Version
    after: Version
    revised: Sequence[SheetChange]


def write(transitions: Sequence[Transition]) -> None:
    """Takes at most one transition for each campaign."""
    characters = [_character(each.after, revision) for each in transitions for revision in each.revised]
    insert(Character, characters, replacing=("campaign_id", "number"))
    for each in transitions:
        before, after = each.before, each.after
        for revision in each.revised:
            _write_ties(after.campaign, revision)
        if not before.table.cast.keys() <= after.table.cast.keys():  # the making of a character was undone
            Character.objects.filter(campaign=after.campaign).exclude(number__in=after.table.cast).delete()
        if after.table.profiles is not before.table.profiles or after.table.cast is not before.table.cast:
            _write_profiles(before, after)
        if after.table.seats is not before.table.seats:
            _write_seats(before, after)
        if (columns := _campaign_columns(after)) != _campaign_columns(before):
            Campaign.objects.filter(pk=after.campaign).update(**columns)
        stretches.advance(after.campaign, after.game, before.seq, after.seq)
        written.send(None, transition=each)


def _character(version: Version, revision: SheetChange) -> Row:
    sheet, casting = revision.after, version.table.cast[revision.character]
    return {
        "campaign_id": version.campaign,
        "number": revision.character,
        "owner": casting.owner,
        "player": casting.player,
        "name": sheet.name,
        "kind": sheet.kind,
        "status": sheet.status,
        "summary": sheet.summary,
    }


def _write_ties(campaign: int, revision: SheetChange) -> None:
    old, new = revision.before.ties if revision.before else (), revision.after.ties
    if old == new:
        return
    character, same = (campaign, revision.character), set(old) & set(new)
    execute_for_each(_END_TIE, [(*character, tie.name) for tie in old if tie not in same])
    execute_for_each(_ADD_TIE, [(*character, tie.name, tie.standing, tie.over) for tie in new if tie not in same])


def _write_profiles(before: Version, after: Version) -> None:
    rows = [
        {"campaign_id": after.campaign, "number": number, "pronouns": profile.pronouns, "portrait": profile.portrait}
        for number, profile in after.table.profiles.items()
        if profile != before.table.profiles.get(number) or number not in before.table.cast
    ]
    with transaction.atomic(savepoint=False):  # A rebuild has none, and would commit row after row with no gap.
        update(Character, rows, ("campaign_id", "number"))


def _campaign_columns(version: Version) -> dict[str, object]:
    phases = version.game.phases(version.table.play)
    return {
        "name": version.table.name,
        "archived": version.table.archived,
        "night": phases.night,
        "phase": phases.current,
    }


def _write_seats(before: Version, after: Version) -> None:
    if before.table.seats and is_withdrawn(after.campaign):
        return
    for number, seat in after.table.seats.items():
        old = before.table.seats.get(number)
        if seat == old:
            continue
        columns = {"name": seat.name, "role": seat.role, "removed": seat.removed, "reissues": seat.reissues}
        revoked = old is not None and (seat.removed or seat.reissues != old.reissues)
        row, _ = Seat.objects.update_or_create(
            campaign_id=after.campaign, number=number, defaults=columns | ({"key": new_token()} if revoked else {})
        )
        if revoked:
            Holder.objects.filter(seat=row).delete()
