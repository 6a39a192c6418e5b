import pytest

from rules.core.refusal import STALE
from rules.nightcrawl.play.sunset import Connect, NameGear, Prepare, SpendConnection
from rules.nightcrawl.state import Stage, Standing
from tests.rules.nightcrawl.night import CLEAN, NONE, SPADES, Night
from tests.rules.playing import ANN, GM

TWO_BEING = (5, 6)


def test_each_action_costs_one_even_when_the_roll_fails():
    table = Night()
    table.roll(NONE, "Prepare")
    assert (table.vic.cash, table.vic.gear) == (1, ())
    table.roll((1, 2), "Connect")
    assert (table.vic.cash, table.vic.connections) == (0, 0)


def test_either_action_can_be_repeated_while_cash_lasts_but_heading_out_comes_first():
    table = Night().having(cash=4)
    table.roll(CLEAN, "Prepare")
    table.roll((1, 2), "Connect")
    assert table.labels() == ["Head out", "Prepare your car again", "Connect with people again"]
    table.roll(CLEAN, "Prepare")
    table.roll((1, 2), "Connect")
    assert (len(table.vic.gear), table.labels()) == (4, ["Head out"])


def test_a_house_rule_makes_each_action_once_a_night():
    table = Night().having(cash=9)
    table.press(GM, "Turn on once a night")
    table.roll(NONE, "Prepare")
    table.roll((1, 2), "Connect")
    assert table.refused(ANN, Prepare(*table.at())) == table.refused(ANN, Connect(*table.at())) == STALE
    assert table.until(Stage.SUNSET).first().label.startswith("Prepare")


def test_without_cash_neither_action_is_offered_or_allowed():
    table = Night().having(cash=0)
    assert table.labels() == ["Head out"]
    assert "costs 1" in table.refused(ANN, Prepare(*table.at()))


def test_both_actions_are_optional_and_districts_are_chosen_before_the_flop():
    table = Night()
    table.press(ANN, "Head out", district=SPADES)
    assert (table.vic.cash, table.vic.district, table.state.calls) == (2, SPADES, {})
    assert table.first(GM).label == "Join the night shift"
    assert "Deal the flop" in table.labels(GM)


def test_gear_cannot_re_roll_a_sunset_test():
    table = Night()
    table.roll(CLEAN, "Prepare")
    table.roll((1, 2), "Connect")
    assert len(table.vic.gear) == 2
    assert table.labels() == ["Head out"]


def test_in_hard_mode_gear_is_named_when_gained():
    table = Night()
    table.press(GM, "Turn on hard mode")
    table.roll(CLEAN, "Prepare")
    assert "needs a name" in table.refused(ANN, NameGear(*table.at(), ""))
    table.press(ANN, "Pack it", name="Crowbar")
    table.press(ANN, "Pack it", name="Flares")
    assert table.vic.gear == ("Crowbar", "Flares")


def test_two_successes_may_create_and_then_strengthen_the_same_relationship():
    table = Night()
    table.roll(TWO_BEING, "Connect")
    table.press(ANN, "Start a relationship", name="Rosa")
    assert table.standings() == {"Rosa": Standing.TENSE}
    table.press(ANN, "Strengthen")
    assert table.standings() == {"Rosa": Standing.GOOD}
    assert table.table.people["rosa"].links == ("Vic's relationship",)


def test_strengthening_lifts_bad_to_tense():
    table = Night().having(relationships={"Rosa": Standing.BAD})
    table.roll((1, 6), "Connect")
    table.press(ANN, "Strengthen")
    assert table.standings() == {"Rosa": Standing.TENSE}


def test_of_very_many_relationships_the_latest_are_suggested_and_any_can_be_typed():
    table = Night().having(relationships={f"Rosa {number}": Standing.BAD for number in range(100)})
    table.roll((1, 6), "Connect")
    field = next(offer.fields[0] for offer in table.prompt(ANN).offers if offer.title == "Who picks up?")
    assert (field.kind, len(field.choices), field.choices[-1].value) == ("text", 30, "Rosa 99")
    table.press(ANN, "Strengthen", name="rosa 7")
    assert table.standings()["Rosa 7"] is Standing.TENSE


@pytest.mark.parametrize(
    ("standing", "new", "cause"),
    [(Standing.GOOD, False, "as good as"), (Standing.OVER, False, "It is over"), (Standing.OVER, True, "a history")],
)
def test_good_is_the_cap_and_what_is_over_stays_over(standing, new, cause):
    table = Night().having(relationships={"Rosa": standing})
    table.roll(TWO_BEING, "Connect")
    assert cause in table.refused(ANN, SpendConnection(*table.at(), "ROSA", new))
    assert table.first().label == "Start a relationship"
