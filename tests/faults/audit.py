"""Check a server's database, and print what its logs hold. It runs as a process, on that server's settings."""

import json
from types import SimpleNamespace

import django

django.setup()

from django.apps import apps  # noqa: E402
from msgspec.structs import replace  # noqa: E402

from rules.core.table import actors  # noqa: E402
from rules.engine.codec import codec  # noqa: E402
from rules.shared.checks import check  # noqa: E402
from rules.shared.profiles import Presented  # noqa: E402
from tables.campaigns.models import Campaign  # noqa: E402
from tables.notices import discord  # noqa: E402
from tables.notices.models import Post  # noqa: E402
from tables.pictures.converter import SIZES  # noqa: E402
from tables.pictures.models import Picture, StoredFile  # noqa: E402
from tables.play.log import load  # noqa: E402
from tables.play.render import html  # noqa: E402
from tables.play.render.screens import Screens  # noqa: E402
from tests.faults.player import checksum, told  # noqa: E402
from tests.faults.writing import WORD  # noqa: E402
from tests.tables.play.test_log import assert_rows_match  # noqa: E402


def screens(start, records):
    """After each entry, what a page loaded at that moment would have shown each seat."""
    head, standing = start, []
    for record in records:
        standing.append(replace(record, voided=False))
        for undone in record.undoes:
            standing[undone - 1] = replace(standing[undone - 1], voided=True)
        head = start.after(standing) if record.undoes else head.after(standing[-1:])
        shown, renderer = Screens(head), html.Renderer()
        yield {
            actor.name: {name: checksum(renderer.slot(panels)) for name, panels in shown.whole(actor).items()}
            for actor in shown.actors.values()
        }


def audit(campaign):
    game = campaign.rules
    records = load.records(campaign.pk, game, 0)
    assert [record.seq for record in records] == list(range(1, len(records) + 1)), "the log has a gap or a repeat"
    undone = {seq for record in records for seq in record.undoes}
    assert {record.seq for record in records if record.voided} == undone
    start = load.empty(campaign.pk, game)
    for snapshot in campaign.snapshots.all():
        _, stored = json.loads(snapshot.table)
        assert codec(game).read_table(json.dumps(stored)) == start.after(records[: snapshot.seq]).table
    table = start.after(records).table
    assert load.latest(campaign.pk, game).table == table
    check(game, table)
    assert_rows_match(SimpleNamespace(table=table, game=game, campaign=campaign))
    uploads = [record for record in records if any(isinstance(e, Presented) and e.portrait for e in record.events)]
    portraits = [profile.portrait for profile in table.profiles.values() if profile.portrait]
    assert list(campaign.pictures.values_list("version", flat=True)) == portraits, "the log and the pictures differ"
    receiver = campaign.receiver_set.get()
    posts = receiver.posts.order_by("pk")
    return {
        "uploads": [record.seq for record in uploads],
        "revised": [seq for record in records if record.revision for seq in record.alters],
        "words": [word for record in records for line in record.lines for word in WORD.findall(line.text)],
        "public": discord._text(receiver, Post(first=1, last=len(records), topics=receiver.topics)),
        "placeholder": discord.PLACEHOLDER,
        "messages": [id for post in posts if post.night is None for id, _ in post.messages],
        "recaps": [id for post in posts if post.night is not None for id, _ in post.messages],
        "ids": list(campaign.entries.order_by("seq").values_list("command_id", flat=True)),
        "screens": list(screens(start, records)),
        "told": {
            actor.name: [told(html.entries([record], actor)) for record in records] for actor in actors(table).values()
        },
    }


files = {picture.file_name(size) for picture in Picture.objects.all() for size in SIZES}
assert set(StoredFile.objects.values_list("name", flat=True)) == files, "a picture's file is missing or left over"
rows = (row for model in apps.get_models() for row in model.objects.values_list())
games = {campaign.game: audit(campaign) for campaign in Campaign.objects.all()}
print(json.dumps(games | {"words in any row": list({word for row in rows for word in WORD.findall(str(row))})}))
