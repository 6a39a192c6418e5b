"""What was written about characters whose making was undone. Undo takes no writing, so it waits to be deleted."""

from msgspec import Struct

from rules.core.story import Who
from rules.core.table import Actor
from rules.shared.profiles import Described, ForgetProfile, NotedPrivately, Presented
from rules.shared.seating.cast import CharacterClaimed
from tables.campaigns.models import Campaign
from tables.pictures import album
from tables.pictures.models import Picture
from tables.play.log.commit import from_server
from tables.play.submitting import play
from tables.profiles import reading
from tables.profiles.editing import portrait_owner


class Leftover(Struct):
    who: Who
    made: int  # the entry that made the character
    maker: int  # a seat
    texts: list[tuple[str, str]] = []  # each after its label
    picture: bool = False
    seqs: set[int] = set()  # the entries that hold these


def of(campaign: Campaign, reader: Actor) -> list[Leftover]:
    """What this reader may read and delete: their own characters', or a GM anyone's, but only their own notes."""
    cast = {row.number: row for row in campaign.characters.all()}
    shown = {each.seq for (number, _), each in reading.written(campaign, None, reader.seat).items() if number in cast}
    owners = set(Picture.objects.filter(campaign=campaign).values_list("owner", flat=True))
    events = list(reading.logged(campaign, None, CharacterClaimed, Described, NotedPrivately, Presented))
    last_set = {event.who.id: seq for seq, event in events if isinstance(event, Presented) and event.portrait}
    pictures = {seq for number, seq in last_set.items() if portrait_owner(number) in owners}
    labels = {question.key: question.label for question in campaign.rules.questions}
    makings: list[Leftover] = []
    latest: dict[int, Leftover] = {}
    for seq, event in events:
        if isinstance(event, CharacterClaimed):
            latest[event.who.id] = Leftover(event.who, seq, event.seat)
            makings.append(latest[event.who.id])
        if not (left := latest.get(number := event.about()[0])):
            continue
        row, may_edit = cast.get(number), reader.is_gm or left.maker == reader.seat
        match event:
            case NotedPrivately() if event.text and seq not in shown and event.seat == reader.seat:
                left.texts.append(("Private notes", event.text))
            case Described() if event.text and seq not in shown and may_edit:
                left.texts.append((labels.get(event.key, event.key), event.text))
            case Presented() if event.pronouns and not (row and row.pronouns == event.pronouns) and may_edit:
                left.texts.append(("Pronouns", event.pronouns))
            case Presented() if seq in pictures and not (row and row.portrait) and may_edit:
                left.picture = True
            case _:
                continue
        left.seqs.add(seq)
    return [left for left in makings if left.seqs]


def delete(campaign: Campaign, left: Leftover) -> None:
    shown = {each.seq for (number, _), each in reading.written(campaign).items() if number == left.who.id}
    playing = campaign.characters.filter(number=left.who.id).exists()
    if left.picture:  # First, since each move below ends by clearing what is deleted from SQLite's files.
        album.remove(campaign.pk, portrait_owner(left.who.id))
    for seq in sorted(left.seqs):
        play(campaign, from_server(ForgetProfile(seq, pronouns_only=playing and seq in shown)))
