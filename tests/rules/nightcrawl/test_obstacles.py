import pytest
from msgspec.structs import replace

from rules.engine.cards import DECK
from rules.nightcrawl.content import SCENES
from rules.nightcrawl.state import Effect, Standing
from tests.rules.nightcrawl.night import CLEAN, NONE, ONE, Night
from tests.rules.playing import ANN


@pytest.mark.parametrize(
    ("card", "kind"), [("8C", "Cop trouble"), ("8S", "Car trouble"), ("8D", "Money woes"), ("8H", "People trouble")]
)
def test_the_suit_gives_the_kind(card, kind):
    table = Night().flop(deck=f"6C 4D 2H 7S {card}")
    table.roll(CLEAN, "House fire")
    assert table.prompt(ANN).offers[0].title == kind


def test_every_card_has_its_own_scene_and_two_different_fallouts():
    written = [SCENES[card.suit][card.rank - 1] for card in DECK]
    assert len({obstacle.text for obstacle in written}) == 52
    assert all(len(set(obstacle.fallouts)) == 2 for obstacle in written)


def test_two_successes_buy_off_both_fallouts():
    table = Night().at_the_fire()
    table.roll(CLEAN, "Test Drive")
    assert (table.vic.cash, table.vic.conditions, table.vic.done) == (2, {}, True)


def test_the_player_picks_the_pole():
    table = Night().at_the_fire()
    table.roll((5, 6), "Test Being")
    assert "Vic tests Being to get past: 5 and 6, two successes." in table.told()


@pytest.mark.parametrize(("chosen", "cash", "conditions"), [("A ticket", 0, {}), ("Rattled", 2, {"Rattled": 1})])
def test_with_one_success_the_player_picks_the_fallout(chosen, cash, conditions):
    table = Night().at_the_fire()
    table.roll(ONE, "Test Drive")
    table.press(ANN, chosen)
    assert (table.vic.cash, table.vic.conditions) == (cash, conditions)


def test_with_no_success_both_take_effect_and_the_call_still_pays():
    table = Night().at_the_fire()
    table.roll(NONE, "Test Drive")
    assert (table.vic.cash, table.vic.conditions, table.vic.pay) == (0, {"Rattled": 1}, 7)


def test_lost_cash_stops_at_zero():
    table = Night().having(cash=1).at_the_fire()
    table.roll(NONE, "Test Drive")
    assert table.vic.cash == 0
    assert "Fallout for Vic: A ticket. It costs 1 cash." in table.told()


def test_fallout_can_be_rewritten_as_a_damaged_relationship_or_as_story_only():
    table = Night().having(relationships={"Rosa": Standing.GOOD}).at_the_fire()
    rewritten = {"first": "She sees", "first_effect": Effect.RELATIONSHIP, "second_effect": Effect.STORY}
    table.roll(NONE, "Test Drive", **rewritten)
    assert (table.standings(), table.vic.cash, table.vic.conditions) == ({"Rosa": Standing.TENSE}, 2, {})


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"first": ""}, "two fallouts"),
        ({"cash": 0}, "how much"),
        ({"first_effect": Effect.RELATIONSHIP}, "relationship"),
    ],
)
def test_unusable_fallout_is_refused_before_any_die_is_rolled(edit, cause):
    table = Night().at_the_fire()
    uses = table.chance.uses
    assert cause in table.refused(ANN, replace(table.first().command, **edit))
    assert table.chance.uses == uses


def test_the_fields_for_other_fallout_are_in_the_form_of_the_only_test_buttons():
    [offer] = Night().at_the_fire().prompt(ANN).offers
    assert offer.fields_title == "Name other fallout"
    assert {"first", "second"} <= {field.name for field in offer.fields}
