"""What a table posts to Discord. It is what the read-only link shows, and follows undos, edits and deletions."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime, timedelta
from itertools import zip_longest

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.crypto import salted_hmac

from rules.core.story import Kind, Line
from rules.core.table import STRANGER
from rules.engine.codec import codec
from rules.shared.seating.seats import SeatRenamed, SeatTaken
from rules.shared.writing.captions import Captioned
from tables.chronicle import markdown
from tables.chronicle.reading import SHARED_KINDS, Reading
from tables.limits import long_work
from tables.notices import calls, leases, webhook
from tables.notices.models import Ping, Post, Receiver
from tables.notices.outbound import Failure
from tables.play.log import load
from tables.play.log.load import Version
from tables.play.models import Entry, with_event
from tables.play.reading import present_until
from tables.prose import as_markdown

TOPICS = {"recaps": "Recaps at dawn", "moves": "Whose move it is", "story": "Story", "rolls": "Rolls"}
KINDS = {"story": (Kind.CHAPTER, Kind.STORY), "rolls": (Kind.ROLL,)}

ENTRIES_A_POST = 40
# In one turn, so that it ends well within its lease.
ENTRIES_A_TURN, POSTS_A_TURN = 1_000, 20
# One change at a time with this pause stays under Discord's limits, and lets a burst become one message.
BETWEEN_REQUESTS = timedelta(seconds=3)
# New writing joins a recap that has been posted once the table has been quiet for this long.
QUIET = timedelta(seconds=30)
REFUSED = 400
# A message whose id is lost with Discord's answer can never be found or changed. So each is posted with this text, and
# is given its words by an edit, which is safe to repeat.
PLACEHOLDER = "*The night goes on…*"


def deliver(receiver: Receiver) -> datetime:
    """Change at most one message, and return when to look again."""
    head = load.latest(receiver.campaign_id, receiver.campaign.rules)
    _read_log(receiver, head)
    outdated = receiver.posts.filter(outdated=True)
    # What takes words back goes first. After a failure the others have a turn, so that it cannot hold them up.
    queue = outdated.order_by("urgent" if receiver.failures % 2 else "-urgent", "pk")
    if head.at > load.milliseconds(timezone.now() - QUIET):
        queue = queue.filter(Q(night=None) | Q(urgent=True) | Q(messages=[]))
    sent = any(_update(receiver, post, head) for post in queue[:POSTS_A_TURN])
    receiver.unfinished = sent or ("moves" in receiver.topics and _tell_whose_move(receiver, head)) or outdated.exists()
    return timezone.now() + BETWEEN_REQUESTS


def _read_log(receiver: Receiver, head: Version) -> None:
    """Turn new entries into posts, and mark the earlier posts that they change."""
    first, last = receiver.cursor + 1, min(receiver.cursor + ENTRIES_A_TURN, head.seq)
    if last < first:
        return
    posts, new = receiver.posts, range(first, last + 1)
    # An erasure can change most of a log, so all the reading comes before the transaction.
    records = load.records(head.campaign, head.game, first - 1, last)
    changed = sorted({seq for record in records for seq in record.alters})
    spans = posts.filter(night=None, last__gte=changed[0]).values_list("pk", "first", "last") if changed else ()
    holding = [pk for pk, start, end in spans if bisect_left(changed, start) < bisect_left(changed, end + 1)]
    if _erases_a_seats_name(head, changed):
        holding += posts.exclude(called=[]).values_list("pk", flat=True)
    changed_nights, nights = _nights(head, changed), _nights(head, new)
    with leases.holding(receiver):
        begun = posts.exclude(outdated=True, messages=[])  # The others keep their place in the queue.
        # So does one that is partly sent: if it gave up a turn, later lines would be posted before the rest of it.
        for some in _runs(holding):
            posts.filter(outdated=False, pk__in=some).update(outdated=True, urgent=True)
        begun.filter(night__in=changed_nights).update(outdated=True, urgent=True)
        posts.filter(night__in=nights).update(outdated=True)
        if any(topic in KINDS for topic in receiver.topics):
            for start in new[::ENTRIES_A_POST]:
                posts.create(first=start, last=min(start + ENTRIES_A_POST - 1, last), topics=receiver.topics)
        if "recaps" in receiver.topics:
            for night in sorted(night for night in nights if _is_over(head, night)):
                posts.get_or_create(night=night)
        receiver.cursor, receiver.unfinished = last, True
        receiver.save(update_fields=["cursor", "unfinished"])


def _erases_a_seats_name(head: Version, changed: Sequence[int]) -> bool:
    naming = Entry.objects.filter(with_event(SeatTaken, SeatRenamed), campaign=head.campaign)
    return any(naming.filter(seq__in=some).exists() for some in _runs(changed))


def _nights(head: Version, seqs: Sequence[int]) -> set[int]:
    """Those whose recaps these entries bear on. A night's title and summary may be written on a later one."""
    entries = Entry.objects.filter(campaign=head.campaign).values_list("night", "events")
    rows = (row for some in _runs(seqs) for row in entries.filter(seq__in=some))
    nights = set()
    for night, stored in long_work.steps(rows):
        events = codec(head.game).read_events(stored)
        nights |= {night, *(event.night for event in events if isinstance(event, Captioned) and event.night)}
    return nights


def _runs(numbers: Sequence[int]) -> Iterator[Sequence[int]]:
    """A query can name only so many."""
    return (numbers[start : start + ENTRIES_A_TURN] for start in range(0, len(numbers), ENTRIES_A_TURN))


def _is_over(head: Version, night: int) -> bool:
    phases = head.game.phases(head.table.play)
    return night < phases.night or (night == phases.night and phases.current == phases.names[-1])


def _update(receiver: Receiver, post: Post, head: Version) -> bool:
    """Send the first part of a post that differs from what Discord has. Returns whether there was one."""
    if not post.messages:  # A GM may have unticked its topic while it waited.
        post.topics = [topic for topic in post.topics if topic in receiver.topics]
    shown = post.night is None or (_is_over(head, post.night) and (post.messages or "recaps" in receiver.topics))
    parts = list(filter(None, markdown.messages(_text(receiver, post)))) if shown else []
    digests = list(map(_digest, parts))
    pairs = enumerate(zip_longest(digests, (digest for _, digest in post.messages)))
    differing = [place for place, (wanted, sent) in pairs if wanted != sent]
    for place in differing[:1]:
        text = parts[place] if place < len(parts) else ""
        id = _send(receiver, post, place, text)
        post.messages[place : place + 1] = [[id, digests[place]]] if text else []
    post.outdated = len(differing) > 1
    post.urgent = post.urgent and post.outdated
    with leases.holding(receiver):
        post.save(update_fields=["topics", "messages", "outdated", "urgent"])
    return bool(differing)


def _digest(text: str) -> str:
    return salted_hmac("discord", text).hexdigest()


def _send(receiver: Receiver, post: Post, place: int, text: str) -> str:
    """Make one part of a post say this, and return its message's id. Raises `LeaseLost` rather than begin too late."""
    known = post.messages[place][0] if place < len(post.messages) else ""
    if not (id := known or (text and _put(receiver.address, "", PLACEHOLDER))):
        return ""
    # If the answer is lost, nobody knows which text Discord has.
    post.messages[place : place + 1] = [[id, ""]]
    try:
        with leases.holding(receiver):
            post.save(update_fields=["messages"])
    except leases.LeaseLost:
        if not known:
            _put(receiver.address, id, "")
        raise
    try:
        return _put(receiver.address, id, text)
    finally:
        _send_again_if_overtaken(receiver, post, id)


@transaction.atomic
def _send_again_if_overtaken(receiver: Receiver, post: Post, id: str) -> None:
    """An edit that was sent after the lease was lost may have replaced newer words with older ones."""
    if leases.is_held(receiver):
        return
    leases.revoke(receiver)
    for stored in Post.objects.filter(pk=post.pk):
        stored.messages = [[each, "" if each == id else digest] for each, digest in stored.messages]
        stored.outdated = stored.urgent = True
        stored.save(update_fields=["messages", "outdated", "urgent"])


def _put(address: str, id: str, text: str, pings: Collection[str] = ()) -> str:
    """Post, edit or delete a message, and return its id. A text that Discord refuses is left out, and has none."""
    try:
        if id:
            webhook.revise(address, id, text)
        return id or (text and webhook.post(address, text, pings))
    except Failure as failure:
        if failure.status != REFUSED or not text or failure.code in webhook.WRONG_CHANNEL:
            raise
    if id:  # The words that it was to replace must not stay.
        webhook.revise(address, id, "")
    return ""


def _text(receiver: Receiver, post: Post) -> str:
    if post.called:
        return calls.text(receiver, post.called)
    reading = Reading(receiver.campaign, STRANGER, "", SHARED_KINDS)
    if post.night is not None:
        return markdown.night_markdown(reading, post.night)
    kinds = {kind for topic in post.topics for kind in KINDS.get(topic, ())}
    passages = reading.passages(reading.entries.filter(seq__range=(post.first, post.last)), ENTRIES_A_POST + 1)
    lines = (_line(line) for passage in passages for line in passage.standing if line.kind in kinds)
    return markdown.for_discord("\n".join(lines))


def _line(line: Line) -> str:
    text = as_markdown(line) if line.writing else markdown.plain(line.text)
    if line.speaker:
        return f"{markdown.speaker(line)} {text}"
    return f"### {text}" if line.kind is Kind.CHAPTER else text


def _tell_whose_move(receiver: Receiver, head: Version) -> bool:
    """Name those who are away and waited for. Returns whether to look again: someone may have only just left."""
    untold = list(calls.untold(receiver, head))
    away = [ping for ping in untold if not present_until(ping.seat)]
    if away:
        seats = [ping.seat.number for ping in away]
        text = calls.text(receiver, seats)
        id = _put(receiver.address, "", text, {ping.discord_id for ping in away if ping.discord_id})
        for ping in away:
            Ping.objects.update_or_create(seat=ping.seat, defaults={"sent": timezone.now()})
        if id and not all(ping.discord_id for ping in away):  # It holds a name, which may be erased.
            with leases.holding(receiver):
                receiver.posts.create(called=seats, messages=[[id, _digest(text)]], outdated=False)
    return len(away) < len(untold)
