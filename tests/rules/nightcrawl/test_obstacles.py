import pytest
from msgspec.structs import replace

from rules.core.refusal import STALE
from rules.nightcrawl.content import OBSTACLES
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


def test_two_successes_buy_off_both_fallouts():
    table = Night().at_the_fire()
    table.roll(CLEAN, "Test Drive")
    assert (table.vic.cash, table.vic.conditions, table.vic.done) == (2, {}, True)


def test_the_player_picks_the_pole():
    table = Night().at_the_fire()
    table.roll((5, 6), "Test Being")
    assert "Vic tests Being to get past: 5 and 6, two successes." in table.told()


@pytest.mark.parametrize(
    ("chosen", "cash", "conditions"), [("You get a ticket", 0, {}), ("Your hands", 2, {"Rattled": 1})]
)
def test_with_one_success_the_player_picks_the_fallout(chosen, cash, conditions):
    table = Night().at_the_fire()
    table.roll(ONE, "Test Drive")
    table.press(ANN, chosen)
    assert (table.vic.cash, table.vic.conditions) == (cash, conditions)


def test_with_no_success_both_take_effect_and_the_call_still_pays():
    table = Night().at_the_fire()
    table.roll(NONE, "Test Drive")
    assert (table.vic.cash, table.vic.conditions, table.vic.pay) == (0, {"Rattled": 1}, 7)


@pytest.mark.parametrize(
    ("cash", "pay", "cost"), [(0, 5, "2 of tonight's pay"), (1, 6, "1 cash and 1 of tonight's pay"), (2, 7, "2 cash")]
)
def test_cash_fallout_comes_out_of_cash_and_then_out_of_pay_that_is_yet_to_be_earned(cash, pay, cost):
    table = Night().having(cash=cash).at_the_fire()
    table.roll(NONE, "Test Drive")
    assert (table.vic.cash, table.vic.pay, table.vic.owed) == (0, pay, 0)
    assert any(text.endswith(f"until he reached it. It costs {cost}.") for text in table.told())


def test_what_a_nights_pay_cannot_cover_is_forgotten_at_dawn():
    table = Night().having(cash=0).at_the_fire()
    table.roll(NONE, "Test Drive", cash=10)
    assert (table.vic.pay, table.vic.owed) == (0, 3)
    assert (table.dawn().vic.cash, table.vic.owed) == (0, 0)


@pytest.mark.parametrize(("standing", "first"), [(Standing.GOOD, "Two officers"), (Standing.BAD, "They put you")])
def test_the_milder_fallout_comes_first_and_the_end_of_a_relationship_last(standing, first):
    table = Night().having(relationships={"Rosa": standing}).at_the_fire()
    table.dealing(OBSTACLES["clubs"], "Your car matches", name="Rosa").roll(ONE, "Test Drive")
    assert table.first().label.startswith(first)
    assert table.prompt(ANN).offers[0].among_equals


def test_a_condition_that_is_held_already_is_only_told_again():
    table = Night().having(conditions=["Rattled"]).at_the_fire()
    table.roll(NONE, "Test Drive")
    assert table.vic.conditions == {"Rattled": 1}


def test_fallout_that_is_rewritten_names_its_own_condition():
    table = Night().at_the_fire()
    table.roll(NONE, "Test Drive", second="Wanted by Kowalski")
    assert "Vic gains a condition: Wanted by Kowalski." in table.told()


def test_only_typed_words_are_recorded_as_the_players():
    plain, written = Night().at_the_fire(), Night().at_the_fire()
    assert not any(event.own_words() for event in plain.roll(NONE, "Test Drive"))
    written.roll(NONE, "Test Drive", finding="A wet sofa.", doing="I kill the lights.")
    assert [(line.writing.question, line.text) for line in written.story(ANN) if line.writing] == [
        ("What do you find here?", "A wet sofa."),
        ("What do you do about it?", "I kill the lights."),
    ]


def test_another_deals_a_new_scene_and_the_old_form_is_refused():
    table = Night().at_the_fire()
    before = table.prompt(ANN).offers[0]
    table.press(ANN, "Another")
    after = table.prompt(ANN).offers[0]
    assert before.fiction != after.fiction and before.key != after.key
    assert table.refused(ANN, before.buttons[0].command) == STALE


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
    assert {"first", "second"} <= {field.name for field in offer.fields if field.fold == "Name other fallout"}
