from rules.core.cards import DECK
from rules.core.refusal import STALE
from rules.core.table import Table
from rules.engine.record import Record, marked, replay
from rules.engine.undo import Undo, Undone
from rules.nightcrawl.content import JOBS, SCENES
from rules.nightcrawl.play.calls import AnswerCall, MeetAtCall, RedrawCall
from rules.nightcrawl.state import Stage, Standing
from rules.shared.safety import SetBoundary
from rules.shared.writing import people
from tests.rules.nightcrawl.night import CLEAN, CLUBS, FIRE, ONE, OVERDOSE, VIC, Night, cards
from tests.rules.playing import ANN, BEN, GM


def test_the_flop_is_three_calls_then_the_turn_and_river_are_one_each():
    table = Night()
    rounds = [(table.move_on().state.stage, len(table.state.calls)) for _ in range(5)]
    assert rounds == [("flop", 3), ("turn", 1), ("river", 1), ("dawn", 0), ("sunset", 0)]
    assert table.state.night == 2


def test_the_rank_is_the_incident_the_suit_is_the_district_and_diamonds_has_two_obstacles():
    calls = Night().flop().state.calls.values()
    assert [(call.incident, call.district, len(call.obstacles)) for call in calls] == [
        ("House fire", "clubs", 1),
        ("Overdose", "diamonds", 2),
        ("Fatal vehicle collision", "hearts", 1),
    ]


def test_a_cabbie_meets_the_same_scene_from_their_own_seat():
    table = Night(type="Cabbie").flop()
    table.roll(CLEAN, "House fire: ")
    call = table.state.calls[FIRE]
    [(kind, angle)] = call.angles
    assert angle in [job.text for job in JOBS[kind].lines if job.when == ("house fire",)] and kind == "Cabbie"
    assert call.scene in [line.text for line in SCENES.lines if line.when in (("house fire",), ("house fire", "clubs"))]
    assert f"Vic answers a call. House fire in Clubs: {angle[0].lower()}{angle[1:]}." in table.told()
    assert any(call.scene in text for text in table.told())


def test_a_printed_incident_that_is_lined_out_has_a_stand_in_and_none_of_its_details():
    table = Night(type="Cabbie")
    table.move(ANN, SetBoundary("Fire and burns", veil=False))
    call = table.flop().state.calls[FIRE]
    assert (call.incident, call.scene, table.first().label) == ("Building collapse", "", "Building collapse")


def test_two_obstacles_of_one_kind_are_named_once():
    assert any("In the way: car trouble twice over." in text for text in Night().flop().told())


def test_a_character_answers_at_most_one_call_a_round():
    table = Night().at_the_fire()
    assert table.refused(ANN, AnswerCall(*table.at(), OVERDOSE)) == STALE
    table.roll(CLEAN, "Test Drive")
    assert table.refused(ANN, AnswerCall(*table.at(), OVERDOSE)) == STALE


def test_passing_stays_put():
    table = Night().flop()
    table.press(ANN, "Pass")
    assert (table.vic.district, table.vic.done) == (CLUBS, True)


def test_calls_expire_with_their_round():
    table = Night().flop().move_on()
    assert "no longer on the scanner" in table.refused(ANN, AnswerCall(*table.at(), FIRE))


def test_a_pass_meant_for_the_flop_does_not_pass_the_turn():
    table = Night().flop()
    late = table.prompt(ANN).offers[0].buttons[-1].command
    assert table.move_on().refused(ANN, late) == STALE


def test_one_players_move_does_not_stale_anothers():
    table = Night(players=2).flop()
    bens = table.first(BEN).command
    table.roll(ONE, "House fire")
    table.move(BEN, bens)
    assert table.mo.job.call == FIRE


def test_a_redraw_names_nobody_and_gives_the_cars_on_that_call_their_round_back():
    table = Night(players=2).flop()
    table.roll(ONE, "Overdose")
    table.press(BEN, "Redraw: Overdose")
    assert table.log[-1].seat is None
    assert OVERDOSE not in table.state.calls
    assert (len(table.state.calls), table.vic.job, table.vic.roll) == (3, None, None)
    assert "Pass" in table.labels()


def test_a_redraw_never_brings_the_same_incident():
    table = Night().flop()
    table.force(cards=cards("4H"))
    table.move(ANN, RedrawCall(OVERDOSE))
    assert "Overdose" not in [call.incident for call in table.state.calls.values()]


def test_no_undo_reaches_a_redraw_or_what_came_before_it():
    table = Night(players=2).flop()
    table.press(ANN, "Pass")
    table.move(ANN, RedrawCall(OVERDOSE))
    redrawn, seq = table.state, len(table.log)
    table.press(ANN + 1, "Pass")
    table.undo()
    assert "nothing for you to undo" in table.refused(GM, Undo(seq))
    assert "nothing for you to undo" in table.refused(ANN, Undo(seq - 1))
    assert table.state == redrawn


def test_a_stored_log_that_undid_a_redraw_still_folds_without_it():
    table = Night().flop()
    before = table.table
    table.move(ANN, RedrawCall(OVERDOSE))
    undo = Record(len(table.log) + 1, GM, (Undone(len(table.log), "Gwen", ""),))
    assert replay(Table(table.game.start()), marked([*table.log, undo])) == before


def test_someone_named_at_a_call_is_linked_to_it():
    table = Night().flop()
    table.press(ANN, "House fire in Clubs", name="Mrs Oyelaran")
    assert table.table.people["mrs oyelaran"].links == ("House fire in Clubs, night 1",)


def test_a_name_pasted_over_two_lines_is_kept_on_one():
    table = Night().flop()
    table.press(ANN, "House fire in Clubs", name="Mrs\nOyelaran")
    assert table.told()[-1] == "Vic meets Mrs Oyelaran (House fire in Clubs)."
    table.press(GM, "Put it on the scanner", person="Dr\nVance")
    assert [person.name for person in table.table.people.values()] == ["Mrs Oyelaran", "Dr Vance"]


def test_a_full_list_of_npcs_takes_no_more_bystanders_but_never_holds_up_play(monkeypatch):
    monkeypatch.setattr(people, "PEOPLE_LIMIT", 1)
    table = Night().flop()
    table.move(ANN, MeetAtCall(VIC, FIRE, "Rosa"))
    assert "Make a page in the World" in table.refused(ANN, MeetAtCall(VIC, FIRE, "Sal", met=1))
    table.move(ANN, MeetAtCall(VIC, OVERDOSE, "rosa", met=1))
    table.having(relationships={"Kit": Standing.GOOD})
    assert list(table.table.people) == ["rosa", "kit"]


def test_when_the_deck_is_empty_the_discards_come_back_but_never_the_cards_on_the_table():
    table = Night().flop()
    while not any("discards are shuffled" in text for text in table.told()):
        table.move(ANN, RedrawCall(max(table.state.calls)))
    deck = table.state.deck
    assert deck.packs == 1
    assert set(cards("6C 7S 3C")) <= set(deck.on_table) - set(deck.undrawn)


def test_with_no_discards_a_second_deck_is_opened_and_the_next_night_has_one_again():
    table = Night(players=4).flop()
    for seat in range(ANN, ANN + 4):
        table.roll(ONE, "House fire", seat)
    sections = [table.game.sheet_corrections(table.view, one) for one in table.view.characters.values()]
    for section in sections:
        add = next(offer for offer in section.offers if offer.title == "This car's obstacles").buttons[0].command
        for held in range(1, 12):
            table.move(GM, type(add)(add.character, held))
    assert table.state.deck.packs == 2
    assert "There is nothing left to draw, so another deck is opened." in table.told()
    assert table.until(Stage.SUNSET).state.deck.undrawn == DECK
