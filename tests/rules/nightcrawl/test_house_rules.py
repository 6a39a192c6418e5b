from rules.kit.house_rules import SetTable
from rules.nightcrawl.content import INCIDENTS, JOBS
from rules.nightcrawl.gm.house_rules import RemoveType, WriteType
from rules.shared.safety import SetBoundary
from tests.rules.nightcrawl.night import CLEAN, ONE, Night
from tests.rules.playing import ANN, GM

EVENTS = [f"Parcel {letter}" for letter in "abcdefghijklm"]


def test_low_number_drives_mirrors_every_number_so_that_no_odds_change():
    table = Night().having(number=5)
    before = table.prompt(ANN)
    table.press(GM, "Turn on low number drives")
    assert table.vic.number == 2
    assert table.prompt(ANN) == before
    assert table.told()[-1] == "Gwen changed “Low number drives” from off to on."


def test_a_changed_setting_does_not_rewrite_dice_that_are_down():
    table = Night().having(gear=[""]).flop()
    table.roll(ONE, "House fire")
    table.press(GM, "Turn on low number drives")
    table.roll([2], "Re-roll the 6")
    assert (table.vic.job.arrived, table.vic.conditions) == (True, {})


def test_starting_cash_applies_only_to_characters_made_afterwards():
    table = Night()
    table.press(GM, "Set the starting cash", amount=10)
    table.make_character(GM)
    assert [one.cash for one in table.state.characters.values()] == [2, 10]


def test_districts_take_the_names_of_the_groups_own_city():
    table = Night()
    table.move(GM, SetTable("districts", "1. Govan\n\n2. The Docks\n3. Sauchiehall\n4. Bearsden\n"))
    table.flop().roll(CLEAN, "House fire")
    assert any(text.startswith("Vic answers a call. House fire in Sauchiehall: ") for text in table.told())


def test_a_custom_type_meets_each_call_with_its_own_event():
    table = Night()
    table.move(GM, WriteType("Courier", "\n".join(EVENTS)))
    table.press(GM, "Set the type", value="Courier")
    assert table.flop().first().label == "House fire: Parcel f"
    assert "type of Vic" in table.refused(GM, RemoveType("Courier"))


def test_a_custom_type_is_rewritten_or_removed_only_from_its_own_form():
    table = Night()
    table.move(GM, WriteType("Courier", "\n".join(EVENTS)))
    backwards = "\n".join(reversed(EVENTS))
    assert "a type called Courier already" in table.refused(GM, WriteType("courier", backwards))
    table.press(GM, "Edit", table="type:Courier")
    table.press(GM, "Save", events=backwards)
    assert table.state.rules.types == {"Courier": tuple(reversed(EVENTS))}
    table.move(GM, RemoveType("Courier"))
    assert table.state.rules.types == {}


def test_a_wrong_count_or_a_printed_types_name_is_refused_with_the_cause():
    table = Night()
    assert "12 events" in table.refused(GM, WriteType("Courier", "\n".join(EVENTS[1:])))
    assert "already" in table.refused(GM, WriteType("CABBIE", "\n".join(EVENTS)))


def with_incidents(**by_card):
    table = Night()
    lines = [by_card.get(f"rank{rank}", incident) for rank, incident in enumerate(INCIDENTS, 1)]
    table.move(GM, SetTable("incidents", "\n".join(lines)))
    return table


def test_a_groups_own_incident_is_dealt_bare_and_a_printed_one_keeps_its_jobs_at_any_rank():
    table = with_incidents(rank6="UFO over Govan", rank4="House fire").flop()
    assert table.first().label == "UFO over Govan"
    jobs = {f"house fire: {line.text}".lower() for line in JOBS["Stringer"].lines if "house fire" in line.when}
    assert len(jobs & {label.lower() for label in table.labels()}) == 1
    table.roll(CLEAN, "UFO over Govan")
    table.roll(CLEAN, "Test Drive")
    assert table.vic.pay == 7


def test_a_custom_type_meets_a_groups_own_incident_by_rank():
    table = with_incidents(rank6="Flood")
    table.move(GM, WriteType("Courier", "\n".join(EVENTS)))
    table.press(GM, "Set the type", value="Courier")
    assert table.flop().first().label == "Flood: Parcel f"


def test_a_groups_own_incident_is_not_dealt_once_it_is_lined_out():
    table = with_incidents(rank6="Giant spiders")
    table.move(ANN, SetBoundary("spiders", False))
    assert "Giant spiders" not in [call.incident for call in table.flop().state.calls.values()]
