import json
import re
from pathlib import Path

import pytest

from rules.nightbeasts.content import SCENES
from rules.nightbeasts.play.actions import Acted
from rules.nightbeasts.play.feeding import Fed
from rules.nightbeasts.retelling.phrases import AIMS
from rules.nightcrawl.play.calls import CallAnswered, RedrawCall
from rules.nightcrawl.play.character import RenameCharacter
from rules.nightcrawl.play.conditions import ConditionGained
from rules.nightcrawl.play.travel import CarMoved
from rules.registry import GAMES
from rules.shared.writing.talk import Say
from tables.chronicle import recaps
from tables.chronicle.reading import Reading
from tables.play.log import load
from tests.tables.readers import Reader, imported, play_until
from tests.tables.stored import Stored

FOUR = ("Ann", "Ben", "Cho", "Dee")
STORED = sorted((Path(__file__).parents[2] / "fixtures").glob("*.campaign.json"))


def story(campaign, night=1):
    return Reader(campaign).html(f"nights/{night}.md").partition("## What changed")[0]


def retold(campaign):
    reading = Reading(campaign, None, "")
    return list(recaps.retold(reading, recaps.cast(reading), range(1, campaign.night + 1)))


def records(stored):
    return load.records(stored.campaign.pk, stored.game, 0)


def prose(scene):
    return " ".join(span.text for paragraph in scene.paragraphs for span in paragraph.spans)


@pytest.mark.parametrize("seed", range(2))
def test_a_call_is_told_once_with_all_who_came_and_what_the_road_did_to_them(seed):
    stored = play_until(Stored(players=FOUR, seed=seed), 2)
    scenes, marked = retold(stored.campaign)[0].scenes, 0
    answers = [event for record in records(stored) for event in record.events if isinstance(event, CallAnswered)]
    calls = [scene for scene in scenes if scene.title]
    assert len(calls) == len({answer.job.call for answer in answers}) < len(answers)
    for answer in answers:
        (scene,) = (scene for scene in calls if any(beat.event == answer for beat in scene.beats))
        assert all(who.name in prose(scene) for who in answer.car)
        for beat in scene.beats:
            if isinstance(beat.event, ConditionGained) and beat.beside(CarMoved):
                marked += 1
                assert re.search(
                    f"(run|drive|there|dash|city|haul)[^.]* leaves [^.]*{beat.event.condition.lower()}", prose(scene)
                )
    assert marked


def test_you_is_introduced_once_in_a_scene():
    scenes = retold(play_until(Stored(players=FOUR), 2).campaign)[0].scenes
    counts = [len(re.findall("yourself in|From where|See it as|eyes:", prose(scene))) for scene in scenes]
    assert max(counts) == 1


def test_a_roll_with_no_want_is_given_an_aim_that_suits_its_scene():
    assert AIMS.keys() == {line.kind for line in SCENES.lines}
    scenes = retold(play_until(Stored("nightbeasts", FOUR), 2).campaign)[0].scenes
    played = [scene for scene in scenes if any(isinstance(beat.event, Acted) for beat in scene.beats)]
    assert played
    for scene in played:
        assert any(f"to {aim.partition('{')[0]}" in prose(scene) for aim in AIMS[scene.beats[0].event.kind])


def test_a_solo_character_is_named_in_full_once_and_is_mostly_a_pronoun():
    stored = Stored(players=())
    stored.press(1)
    stored.move(1, RenameCharacter(1, "Inez Calloway"))
    play_until(stored, 3).campaign.characters.update(pronouns="she/her")
    text = story(stored.campaign, 2)
    assert text.count("Calloway") == 1
    assert len(re.findall(r"\b([Ss]he|[Hh]er)\b", text)) > text.count("Inez")


@pytest.mark.parametrize("game", GAMES)
def test_a_conversation_keeps_its_order_and_its_emphasis(game):
    stored = Stored(game)
    for seat in (2, 3):
        stored.press_first(seat)
    for number, seat in enumerate((2, 3, 2, 3)):
        stored.move(seat, Say(f"/ic Line *{number}*"))
        stored.press_first(seat)
    stored.move(2, Say("pass the crisps"))
    text = story(stored.campaign)
    assert re.findall(r"> \*\*\w+:\*\* Line \*(\d)\*", text) == list("0123")
    assert "crisps" not in text


def test_a_redrawn_call_is_never_named():
    stored = Stored()
    while not (jobs := [one.job for one in stored.state.characters.values() if one.job]):
        stored.press(1)
    call = stored.state.calls[jobs[0].call]
    assert call.incident in story(stored.campaign)
    stored.move(2, RedrawCall(call.number))
    assert call.incident.lower() not in story(stored.campaign).lower()


def test_every_feeding_is_told_and_no_suggested_want_is():
    stored = play_until(Stored("nightbeasts", FOUR), 4)
    text = "".join(story(stored.campaign, night) for night in (1, 2, 3))
    victims = [event.victim for record in records(stored) for event in record.events if isinstance(event, Fed)]
    assert victims and all(victim in text for victim in victims)
    assert not re.search("upper hand|force the matter|to ,", text)


def assert_well_formed(campaign):
    scenes = [scene for recap in retold(campaign) for scene in recap.scenes]
    assert scenes
    for span in (span for scene in scenes for paragraph in scene.paragraphs for span in paragraph.spans):
        fault = r"[{}]|  | [,.]|\b[Tt]hey (is|has|does|\w+[^s]s)\b|\b(She|He) (are|have)\b|None"
        assert span.quoted or not re.search(fault, span.text), span.text


@pytest.mark.parametrize("game", GAMES)
def test_any_play_is_told_in_whole_sentences(game):
    stored = Stored(game, FOUR[:3])
    for _ in range(40):
        stored.play_randomly(2, in_drawers=True)
        stored.play_randomly(2)
        if not (stored.table.paused or stored.table.archived):
            stored.press_first()
    stored.campaign.refresh_from_db()
    assert_well_formed(stored.campaign)


@pytest.mark.parametrize("file", STORED, ids=lambda file: file.name)
def test_a_stored_campaign_is_told_in_whole_sentences_with_all_its_writing(file):
    campaign = imported(json.loads(file.read_bytes()))
    campaign.refresh_from_db()
    assert_well_formed(campaign)
    told = [p.line for recap in retold(campaign) for scene in recap.scenes for p in scene.paragraphs if p.line]
    lines = (line for record in load.records(campaign.pk, campaign.rules, 0) for line in record.lines)
    written = [line for line in lines if line.writing and line.kind == "story" and not line.struck]
    assert sorted(line.text for line in told) == sorted(line.text for line in written)
