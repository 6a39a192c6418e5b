from rules.core.refusal import STALE
from rules.core.story import Kind
from rules.nightbeasts.game import NIGHTBEASTS
from rules.nightbeasts.play.hunger import UsePower
from rules.nightbeasts.play.nights import BeginNight, EndNight, SetScene
from tests.rules.nightbeasts.coven import ILSE, OSRIC, Coven
from tests.rules.playing import ANN, BEN, GM


def test_beasts_act_only_at_night():
    play = Coven(begun=False)
    assert "until the GM begins the night" in play.refused(ANN, play.current(UsePower, "Flight"))
    play.move(GM, BeginNight(1))
    play.move(GM, EndNight(1))
    assert "until the GM begins the night" in play.refused(ANN, play.current(UsePower, "Flight"))


def test_each_night_is_a_chapter_and_hunger_and_conditions_carry_over():
    play = Coven(4, conditions=["shot"])
    play.move(GM, EndNight(1, sleepless=(ILSE,)))
    assert NIGHTBEASTS.phases(play.state).current == "Dawn"
    play.press_first(GM)
    assert (NIGHTBEASTS.phases(play.state).night, play.ilse.hunger, play.ilse.conditions) == (2, 4, ("shot",))
    assert [line.text[:12] for line in play.story(ANN) if line.kind is Kind.CHAPTER] == [
        *("Night 1 fall", "Dawn ends ni", "Night 2 fall")
    ]


def test_a_new_scene_is_told_to_all_and_stales_nobodys_move():
    play = Coven()
    move = play.button(ANN, "Act").command
    play.move(GM, SetScene(1, "The roof."))
    assert play.told(ANN)[-1] == "The roof."
    play.move(ANN, move)


def test_two_gms_pressing_at_once_move_the_night_on_once():
    play = Coven()
    for command in (SetScene(1, "The roof."), EndNight(1), BeginNight(2)):
        play.move(GM, command)
        assert play.refused(GM, command) == STALE


def test_dawn_says_so_and_then_drops_what_is_undecided():
    play = Coven()
    assert not play.button(GM, "End the night").confirm
    play.act(1, 1, warning="shot")
    play.stake()
    assert play.button(GM, "End the night").confirm.startswith("Dawn drops Ilse's stakes and your ruling on Ilse.")
    play.press(GM, "End the night")
    assert (play.ilse.stakes, play.ilse.harms, play.ilse.conditions) == (None, (), ())
    assert play.told()[-3:] == [
        "The night ends before Ilse can cross the roof.",
        "The night ends with no ruling, so Ilse is spared a condition: shot.",
        "Dawn ends night 1, and the beasts go to ground.",
    ]


def test_the_gm_always_has_one_form_for_a_scene_and_its_key_stays_the_same():
    play, folded = Coven(), set()
    for _ in range(10):
        [form] = [offer for offer in play.offers(GM) if isinstance(offer.buttons[0].command, SetScene)]
        assert (form.key, [field.name for field in form.fields]) == ("next-scene", ["scene"])
        folded.add(form.folded)
        play.press_first(ANN)
    assert folded == {True, False}


def test_the_gms_first_button_waits_for_open_stakes_before_dawn():
    play = Coven()
    for scene in (1, 2):
        play.move(GM, SetScene(scene))
    play.power(1)
    assert play.labels(GM) == []
    play.do(UsePower, "Flight", beast=OSRIC, dice=[1])
    play.stake()
    assert play.labels(GM) == ["Call last rolls"]
    play.press_first(GM)
    assert [play.prompt(seat).waiting for seat in (GM, BEN)] == ["Waiting for Ilse to roll."] * 2
    assert play.button(BEN, "Feed")
    play.roll(4, 1)
    assert play.labels(GM) == ["End the night"]


def test_a_night_opens_with_no_roll_on_any_sheet():
    play = Coven()
    play.power(1)
    assert play.prompt(ANN).offers[0].figure.data.last_roll.verdict == "Flight"
    play.press(GM, "End the night")
    play.press(GM, "Begin the night")
    assert play.prompt(ANN).offers[0].figure.data.last_roll is None
