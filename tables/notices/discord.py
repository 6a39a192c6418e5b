"""What a table posts to Discord. It is what the read-only link shows, and follows undos, edits and deletions."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import zip_longest

from django.db import transaction
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from rules.engine.story import Kind, Line
from rules.engine.table import STRANGER
from rules.engine.text import listed
from rules.shared.together.waiting import waited_for
from tables.chronicle import captions, markdown, recaps
from tables.chronicle.reading import SHARED_KINDS, Reading
from tables.notices import attention, webhook
from tables.notices.models import Ping, Post, Receiver
from tables.notices.outbound import Failure
from tables.play.log import load
from tables.play.log.load import Version
from tables.play.reading import present_until
from tables.prose import as_markdown

TOPICS = {"recaps": "Recaps at dawn", "moves": "Whose move it is", "story": "Story", "rolls": "Rolls"}
KINDS = {"story": (Kind.CHAPTER, Kind.STORY), "rolls": (Kind.ROLL,)}

ENTRIES_A_POST = 40
# One request at a time with this pause stays under Discord's limits, and lets a burst become one message.
BETWEEN_REQUESTS = timedelta(seconds=3)


def deliver(receiver: Receiver) -> datetime:
    """Make at most one request, and return when to look again."""
    head = load.latest(receiver.campaign_id, receiver.campaign.rules)
    outdated = receiver.posts.filter(outdated=True).order_by("pk")
    if not outdated.exists():
        _read_log(receiver, head)
    post = outdated.first()
    if post:
        _update(receiver, post)
    receiver.unfinished = bool(post) or ("moves" in receiver.topics and _tell_whose_move(receiver, head))
    return timezone.now() + BETWEEN_REQUESTS


@transaction.atomic
def _read_log(receiver: Receiver, head: Version) -> None:
    """Turn new entries into posts, and mark the earlier posts that they change."""
    first, last = receiver.cursor + 1, min(receiver.cursor + ENTRIES_A_POST, head.seq)
    if last < first:
        return
    changed = [seq for record in load.records(head.campaign, head.game, first - 1, last) for seq in record.alters]
    entries, posts = receiver.campaign.entries, receiver.posts
    for seq in changed:
        posts.filter(first__lte=seq, last__gte=seq).update(outdated=True)
    new = Q(seq__range=(first, last))
    posts.filter(night__in=entries.filter(new | Q(seq__in=changed)).values("night")).update(outdated=True)
    if any(topic in KINDS for topic in receiver.topics):
        posts.create(first=first, last=last, topics=receiver.topics)
    if "recaps" in receiver.topics:
        phases = head.game.phases(head.table.play)
        for night in sorted(set(entries.filter(new).values_list("night", flat=True))):
            if night < phases.night or phases.current == phases.names[-1]:
                posts.get_or_create(night=night)
    receiver.cursor, receiver.unfinished = last, True
    receiver.save(update_fields=["cursor", "unfinished"])


def _update(receiver: Receiver, post: Post) -> None:
    """Send the first part of a post that differs from what Discord has."""
    parts = list(filter(None, markdown.messages(_text(receiver, post))))
    for place, (text, sent) in enumerate(zip_longest(parts, post.messages)):
        digest = salted_hmac("discord", text or "").hexdigest()
        if sent is None:
            post.messages.append([webhook.post(receiver.address, text), digest])
        elif sent[1] != digest:
            webhook.revise(receiver.address, sent[0], text or "")
            post.messages[place : place + 1] = [[sent[0], digest]] if text else []
        else:
            continue
        break
    post.outdated = [digest for _, digest in post.messages] != [salted_hmac("discord", p).hexdigest() for p in parts]
    post.save(update_fields=["messages", "outdated"])


def skip_refused(receiver: Receiver, failure: Failure) -> None:
    """A message that Discord will never take must not hold up the ones behind it."""
    if failure.status == 400:
        first = receiver.posts.filter(outdated=True).order_by("pk")[:1]
        Post.objects.filter(pk__in=first).update(outdated=False)


def _text(receiver: Receiver, post: Post) -> str:
    campaign = receiver.campaign
    reading = Reading(campaign, STRANGER, "", SHARED_KINDS)
    if post.night is not None:
        cast, framing = recaps.cast(reading), captions.read(reading, (post.night,))
        return markdown.recap_markdown(campaign, cast, framing, recaps.whole(reading, cast, post.night))
    kinds = {kind for topic in post.topics for kind in KINDS.get(topic, ())}
    passages = reading.passages(reading.entries.filter(seq__range=(post.first, post.last)), ENTRIES_A_POST + 1)
    lines = (_line(line) for passage in passages for line in passage.standing if line.kind in kinds)
    return markdown.for_discord("\n".join(lines))


def _line(line: Line) -> str:
    text = as_markdown(line) if line.writing else markdown.plain(line.text)
    if line.speaker:
        return f"**{markdown.plain(line.speaker)}{'' if line.writing and line.writing.action else ':'}** {text}"
    return f"### {text}" if line.kind is Kind.CHAPTER else text


def _tell_whose_move(receiver: Receiver, head: Version) -> bool:
    """Name those who are away and waited for. Returns whether to look again: someone may have only just left."""
    untold = list(_untold(receiver, head))
    away = [ping for ping in untold if not present_until(ping.seat)]
    if away:
        names = (
            f"<@{ping.discord_id}>" if ping.discord_id else markdown.for_discord(markdown.plain(ping.seat.name))
            for ping in away
        )
        link = receiver.origin + reverse("table", args=[receiver.campaign.slug])
        text = markdown.messages(f"Your move, {listed(names)}. {link}")[0]
        webhook.post(receiver.address, text, {ping.discord_id for ping in away if ping.discord_id})
        for ping in away:
            Ping.objects.update_or_create(seat=ping.seat, defaults={"sent": timezone.now()})
    return len(away) < len(untold)


def _untold(receiver: Receiver, head: Version) -> Iterator[Ping]:
    for seat in receiver.campaign.seats.filter(number__in=waited_for(head.game, head.table)).order_by("number"):
        ping = Ping.objects.filter(seat=seat).first() or Ping(seat=seat)
        if attention.has_news_of_move(seat, attention.unseen(head, seat, seat.seen), ping.sent):
            yield ping
