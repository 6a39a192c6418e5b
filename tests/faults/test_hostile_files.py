"""A campaign file with any one thing spoilt is refused whole, or gives a campaign that can be read and played."""

import json
from copy import deepcopy
from random import Random
from secrets import token_hex

import pytest
from django.core.files.base import ContentFile
from django.db import transaction
from django.urls import reverse

from rules.engine.undo import Undo
from rules.registry import GAMES
from rules.shared.checks import check
from tables.campaigns.models import Campaign
from tables.play.log import commit, load
from tables.play.log.commit import Submission
from tables.play.render import html
from tables.play.render.screens import Screens
from tables.transfers import exporting
from tests.faults.awkward import TEXTS, WRONG, assert_only_text
from tests.rules.evenings import a_gm
from tests.rules.rehearsing import Rehearsal
from tests.tables.stored import Stored

FILES = 80


def places(value):
    """Each list or object in a JSON value, with each of its keys."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def spoilt(original, whim):
    file = deepcopy(original)
    entries, luck = file["entries"], whim.random()
    one, other = whim.choice(entries), whim.choice(entries)
    if luck < 0.1:
        one["events"], other["events"] = other["events"], one["events"]
    elif luck < 0.2:
        one["events"] = whim.choice(([], one["events"] * 2, other["events"]))
    elif luck < 0.95:
        holder, key = whim.choice(list(places(file if luck < 0.25 else one)))
        alike = TEXTS if isinstance(holder[key], str) else (-1, 0, 1, 2, 7, 99, 10**6, 2**31, 2**63)
        holder[key] = whim.choice(alike if whim.random() < 0.8 else WRONG)
    data = json.dumps(file).encode()
    cut = whim.randrange(len(data))
    return data if luck < 0.95 else data[:cut] + whim.choice((b"", b"[" * 100_000, whim.randbytes(3) + data[cut:]))


def read_everything(client, campaign):
    pages = [("table",), ("history",), ("history_web",), ("history_log",), ("previously",), ("export",)]
    pages += [("history_night", night) for night in {0, 1, campaign.night} if 0 < night <= campaign.night]
    for number in campaign.characters.values_list("number", flat=True):
        pages += [("history_character", number), ("history_sheet", number)]
    for name, *which in pages:
        page = client.get(reverse(name, args=[campaign.slug, *which]))
        assert page.status_code < 400, name
        if name != "export":
            assert_only_text(page.content.decode())


def play_on(campaign, seed):
    """Forwards, and then backwards, since undo brings back the states that the file only passed through."""
    game = campaign.rules
    head, chooser = load.latest(campaign.pk, game), Rehearsal(game, seed=seed)
    gm = a_gm(head.table)
    for step in range(40):
        chooser.table, last = head.table, head.table.last_move
        if chosen := chooser.random_move() if step < 8 else last and (gm, Undo(last.seq)):
            head, _ = commit.submit(head, Submission(chosen[1], chosen[0], token_hex(8)))
            check(game, head.table)
            screens = Screens(head)
            for panels in screens.whole(screens.actors[gm]).values():
                assert_only_text(html.Renderer().slot(panels))


@pytest.mark.django_db
@pytest.mark.parametrize("game", GAMES)
def test_a_spoilt_file_is_refused_whole_or_plays(client, game, loaded_dice):
    stored = Stored(game).press(18)
    stored.play_randomly(15, in_drawers=True)
    original = json.loads(b"".join(exporting.export(stored.campaign)))
    accepted = 0
    for seed in range(FILES):
        with transaction.atomic():
            client.cookies.clear()
            upload = ContentFile(spoilt(original, Random(seed)), "night.json")
            status = client.post(reverse("import"), {"file": upload}).status_code
            made = Campaign.objects.exclude(pk=stored.campaign.pk)
            assert (status, made.count()) in ((200, 0), (302, 1)), seed
            for campaign in made:
                play_on(campaign, seed)
                read_everything(client, Campaign.objects.get(pk=campaign.pk))
                accepted += 1
            transaction.set_rollback(True)
    assert 0 < accepted < FILES
