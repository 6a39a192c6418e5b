import pytest

from rules.core.refusal import STALE
from rules.core.sheets import Status, Tie
from rules.engine.codec import write
from rules.kit.dealing import held
from rules.nightbeasts.additions.ties import MakeTie
from rules.nightbeasts.beast import Age, Victim
from rules.nightbeasts.content import SCENES, STRANGERS
from rules.nightbeasts.game import NIGHTBEASTS
from rules.nightbeasts.gm.screen import dossiers
from rules.nightbeasts.play.feeding import Feed
from rules.nightbeasts.play.nights import SetScene
from rules.nightbeasts.play.risen import PlayRisen, RevealRisen
from rules.shared.physical import EnterDice
from rules.shared.seating.lending import SetStatus
from tests.rules.nightbeasts.coven import FACES, ILSE, OSRIC, Coven
from tests.rules.playing import ANN, BEN, GM


def after_a_kill(secret_die):
    play = Coven(4)
    play.feed(1, secret_die)
    return play


@pytest.mark.parametrize("hunger", range(1, 6))
def test_a_feeding_kills_on_hunger_minus_one_faces(hunger):
    dead = []
    for face in FACES:
        play = Coven(hunger)
        play.feed(face)
        dead.append(play.ilse.victims[0].dead)
    assert dead == [True] * (hunger - 1) + [False] * (7 - hunger)


@pytest.mark.parametrize("face", [1, 6])
@pytest.mark.parametrize(("age", "minimum"), [(Age.FRESH, 1), (Age.MATURE, 2), (Age.ROTTEN, 3)])
def test_either_way_hunger_falls_to_the_minimum(age, minimum, face):
    play = Coven(5, age)
    play.feed(face)
    assert play.ilse.hunger == minimum


def test_the_risk_is_shown_before_feeding():
    risks = [Coven(hunger).button(ANN, "Feed").hint for hunger in range(1, 6)]
    assert risks == ["0% to kill", "17% to kill", "33% to kill", "50% to kill", "67% to kill"]


def test_a_stunned_victim_is_recorded_forgets_and_needs_no_secret_die():
    play = Coven(4)
    uses = play.chance.uses
    play.feed(4)
    assert (play.ilse.victims, play.chance.uses) == ((Victim("Agnes", dead=False, night=1),), uses + 1)
    assert "stunned, and will forget" in play.last_told(2)


def test_a_named_victim_becomes_an_npc_and_a_stranger_does_not():
    play = Coven()
    play.press(ANN, "Feed")
    play.feed(3, victim="")
    assert not play.table.people
    play.feed(3, victim="Agnes  Pell")
    assert [(person.name, person.links) for person in play.table.people.values()] == [
        ("Agnes Pell", ("fed on by Ilse",))
    ]


def test_only_a_mortal_can_be_fed_on():
    play = Coven()
    assert "only a mortal" in play.refused(ANN, play.current(Feed, "osric"))


def test_one_killed_victim_in_six_rises():
    assert [after_a_kill(face).state.graves[0].rises for face in FACES] == [True] + [False] * 5


def shown(play, seat):
    actor = play.actor(seat)
    view = NIGHTBEASTS.view(play.state, actor.is_gm)
    sheets = [NIGHTBEASTS.sheet(beast) for beast in play.state.beasts.values()]
    screen = (
        NIGHTBEASTS.board(NIGHTBEASTS.layout(view), actor),
        NIGHTBEASTS.crew(view),
        play.prompt(seat),
        NIGHTBEASTS.corrections(view),
    )
    sheets += [NIGHTBEASTS.sheet_corrections(view, beast) for beast in view.beasts.values()]
    return screen, sheets, play.story(seat), play.table.last_move, play.table.people, play.table.threads


def test_nothing_but_the_closed_drawer_shows_the_secret_die_even_to_the_gm():
    rises, stays = after_a_kill(1), after_a_kill(2)
    for seat in (GM, ANN, BEN):
        assert shown(rises, seat) == shown(stays, seat)
    assert NIGHTBEASTS.view(rises.state, gm=False) == NIGHTBEASTS.view(stays.state, gm=False)
    assert rises.drawer_offers(ANN) == stays.drawer_offers(ANN)
    assert rises.refused(ANN, RevealRisen(ILSE, 1)) == stays.refused(ANN, RevealRisen(ILSE, 1))
    assert rises.refused(BEN, PlayRisen(ILSE, 1, "Agnes")) == stays.refused(BEN, PlayRisen(ILSE, 1, "Agnes"))


def test_the_gms_drawer_shows_the_die_either_way():
    def drawer(face):
        return NIGHTBEASTS.secrets(NIGHTBEASTS.view(after_a_kill(face).state, gm=True))

    assert drawer(1)[0].offers[0].title == "Agnes will rise"
    assert (drawer(5)[0].offers, drawer(5)[1].items) == ((), ("Agnes (Ilse, night 1) rolled 5.",))


def test_physical_dice_never_stand_in_for_the_secret_die():
    play = Coven(4)
    play.move(GM, EnterDice(ANN, "2 1"))
    play.feed(6)
    assert (play.ilse.killed, play.state.graves[0].die) == (1, 6)


def test_a_risen_victim_is_revealed_once_as_an_npc_and_an_open_thread():
    play = after_a_kill(1)
    play.press(GM, "Reveal")
    assert play.told(BEN)[-1] == "A grave is empty. Agnes, whom Ilse killed on night 1, has risen as a vampire."
    assert play.table.people["agnes"].links == ("killed by Ilse", "risen victim of Ilse")
    assert [thread.source for thread in play.table.threads.values()] == ["risen victim"]
    assert "not waiting to rise" in play.refused(GM, RevealRisen(ILSE, 1))


def test_a_victim_who_stays_dead_cannot_be_revealed():
    assert "not waiting to rise" in after_a_kill(2).refused(GM, RevealRisen(ILSE, 1))


def test_a_risen_victim_can_become_one_fresh_beast_tied_to_its_sire():
    play = after_a_kill(1)
    play.press(GM, "Reveal")
    play.press(BEN, "Rise as a Fresh beast")
    sheet = NIGHTBEASTS.sheet(play.state.beasts[3])
    assert (sheet.name, sheet.kind, sheet.ties) == ("Agnes", "Fresh", (Tie("Ilse", "beast, sire"),))
    assert play.refused(ANN, PlayRisen(ILSE, 1, "Agnes again")) == STALE


def test_the_table_keeps_little_more_than_the_names_of_its_dead_and_each_one_who_will_rise():
    play = after_a_kill(1)
    sizes = []
    for _ in range(200):
        play.set_hunger(ILSE, 4)
        play.feed(1, 2, victim="")
        sizes.append(len(write(play.table)))
    assert sizes[-1] - sizes[20] < 40 * 180
    assert play.ilse.killed == 201
    play.press(GM, "Reveal")
    assert play.state.risen[0].name == "Agnes"


@pytest.mark.parametrize("sits_out", [False, True])
def test_the_stranger_on_offer_is_never_a_beast(sits_out):
    play = Coven()
    stranger = play.button(ANN, "Feed").command.victim
    risen = play.make(BEN, stranger.capitalize())
    if sits_out:
        play.move(BEN, SetStatus(risen, Status.AWAY))
    offered = play.button(ANN, "Feed").command.victim
    play.feed(6, victim="")
    assert play.ilse.victims[0].name == offered != stranger


def test_the_dead_are_food_for_no_beast_and_the_refusal_is_the_same_whether_or_not_they_rise():
    refusals = set()
    for play in (after_a_kill(1), after_a_kill(2)):
        for seat, beast in ((ANN, ILSE), (BEN, OSRIC)):
            refusals.add(play.refused(seat, play.current(Feed, " AGNES", beast=beast)))
    assert refusals == {"There is no living blood in AGNES, and only a mortal will do."}


def test_a_victim_revealed_under_a_new_name_is_one_person_and_food_under_neither():
    play = Coven(4)
    play.move(BEN, MakeTie(OSRIC, "Agnes"))
    play.feed(1, 1)
    play.press(GM, "Reveal", name="Lenore")
    assert [(tie.name, tie.nature) for tie in play.osric.ties] == [("Lenore", "beast")]
    assert [person.name for person in play.table.people.values()] == ["Lenore"]
    for name in ("Agnes", "Lenore"):
        assert "no living blood" in play.refused(ANN, play.current(Feed, name))


def test_a_newly_risen_victim_is_one_fold_from_any_player():
    play = after_a_kill(1)
    play.press(GM, "Reveal")
    assert "Play Agnes" in [offer.title for offer in play.prompt(BEN).extras]
    assert not NIGHTBEASTS.sheet_tools(play.state.view(False), play.actor(BEN), [play.state.beasts[1]])[-1].folded


def test_the_gms_screen_lists_ties_and_victims_and_no_secret():
    rises, stays = after_a_kill(1), after_a_kill(2)
    assert dossiers(rises.state) == dossiers(stays.state)
    rises.move(ANN, MakeTie(ILSE, "Jory", standing="afraid"))
    assert dossiers(rises.state)[0].items == ("Jory: mortal, afraid", "Agnes: killed on night 1")


def test_the_victim_on_offer_could_be_met_in_the_scene():
    play, fitted = Coven(), 0
    kinds = {line.text: line.when[0].split("|") for line in STRANGERS.lines if line.when}
    assert {kind for each in kinds.values() for kind in each} == {line.kind for line in SCENES.lines}
    for _ in range(20):
        play.move(GM, SetScene(play.state.scene.number, held(play.state, SCENES).text))
        if (victim := play.button(ANN, "Feed").command.victim) in kinds:
            assert play.state.scene.kind in kinds[victim]
            fitted += 1
    assert fitted > 15
