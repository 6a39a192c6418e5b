"""Saves changes to a character's profile. Each function raises a `Refusal` if it cannot."""

from django.db import transaction

from rules.shared.profiles import (
    BeginWriting,
    EditProfile,
    EraseProfile,
    ForgetProfile,
    Presented,
    RemovePortrait,
    SetPortrait,
    SetPronouns,
)
from rules.shared.writing.edits import Edit
from tables.characters.models import Character
from tables.pictures import album
from tables.play.log.commit import Submission, from_server
from tables.play.log.overwriting import empty_write_ahead_log
from tables.play.submitting import play
from tables.profiles import reading


def portrait_owner(number: int) -> str:
    return f"character-{number}"


@transaction.atomic
def set_portrait(character: Character, converted: album.Converted) -> None:
    version = album.new_version()
    play(character.campaign, from_server(SetPortrait(character.number, version)))
    album.keep(character.campaign_id, portrait_owner(character.number), converted, version)
    if character.portrait:
        transaction.on_commit(empty_write_ahead_log, robust=True)


@transaction.atomic
def remove_portrait(character: Character, version: str) -> None:
    play(character.campaign, from_server(RemovePortrait(character.number, version)))
    album.remove(character.campaign_id, portrait_owner(character.number))
    transaction.on_commit(empty_write_ahead_log, robust=True)


def set_pronouns(character: Character, edit: Edit) -> str:
    """Returns them as they then stand. Those that they replace leave the log."""
    after = play(character.campaign, from_server(SetPronouns(character.number, edit)))
    for seq, event in list(reading.logged(character.campaign, [character.number], Presented)):
        if seq < after.seq and isinstance(event, Presented) and event.pronouns:
            play(character.campaign, from_server(ForgetProfile(seq, pronouns_only=True)))
    return after.table.profiles[character.number].pronouns


def write(character: Character, seat: int, edits: dict[str, Edit]) -> dict[str, str]:
    """Edit a seat's notes, or `reading.EVERYONE`'s answers. Returns the texts as they then stand."""
    campaign, number = character.campaign, character.number

    def read() -> reading.Written:
        return reading.written(campaign, [number], seat)[number, seat]

    written = read()
    edits = {key: edit for key, edit in edits.items() if edit.typed != written.texts.get(key, "")}
    if not edits:
        return written.texts
    if not written.seq:
        # Two first edits at once send the same id, so they share one entry.
        play(campaign, Submission(BeginWriting(number, seat), None, f"profile {written.made} {number} {seat}"))
        written = read()
    kind = EditProfile if any(edit.typed for edit in edits.values()) else EraseProfile
    play(campaign, from_server(kind(written.seq, edits)))
    return read().texts
