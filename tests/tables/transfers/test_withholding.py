import json
from random import Random

import pytest

from rules.core.cards import DECK, Suit
from rules.core.table import actors
from rules.engine.record import marked
from rules.nightcrawl.gm.pacing import MoveOn
from rules.nightcrawl.gm.street_corrections import CorrectCallObstacles, WriteCall
from rules.nightcrawl.play.calls import RedrawCall
from rules.registry import GAMES
from rules.shared.checks import check
from rules.shared.deck import DiscardFaceUp, DrawFreeCard, GatherFreeDeck, PlayFreeCard, ShuffleDiscards, undrawn
from rules.shared.writing.revisions import EditWords
from rules.shared.writing.talk import Say
from tables.play.log import load
from tables.transfers import withholding
from tests.fixtures.make import exhaust_the_deck, fixtures
from tests.rules.rehearsing import Rehearsal
from tests.tables.readers import Reader, exported, imported
from tests.tables.stored import Stored
from tests.tables.writers import write_page

NIGHTCRAWL = GAMES["nightcrawl"]


def as_the_gm_gets_it(rehearsal, seed=0):
    records = marked(rehearsal.log)
    gm = rehearsal.actor(1)
    swaps = withholding.plan_swaps(rehearsal.game, records, gm, Random(seed))
    return records, list(withholding.withheld(records, gm, swaps))


def at_the_flop(table):
    while not table.state.face_down:
        table.press_first()
    return table


def test_the_gms_file_keeps_their_own_secrets_and_leaves_out_other_peoples_whispers():
    stored = Stored()
    for seat, text in [
        (2, "/w Ben xylophone"),
        (2, "/w GM for-the-gm"),
        (1, "/w Ben from-the-gm"),
        (3, "/sr d6 rolled"),
    ]:
        stored.move(seat, Say(text))
    write_page(stored.campaign, "Plans", "noted", hidden=True)
    gm = Reader(stored.campaign, 1)
    file = gm.html(f"{gm.table}export/")
    assert "xylophone" not in file
    assert all(secret in file for secret in ("for-the-gm", "from-the-gm", "rolled", "noted"))
    before, whisper = json.loads(file)["entries"][2:4]
    assert whisper == {"seq": 4, "at": before["at"], "seat": None, "events": []}
    assert b"xylophone" in exported(stored.campaign)


def test_the_gms_file_is_the_same_whichever_cards_lie_face_down():
    """So it can say nothing of them."""

    def file_when_dealt(reward, held):
        rehearsal = Rehearsal(NIGHTCRAWL, ["Ann"])
        rehearsal.chance.choice = lambda cards: next(dealt)
        dealt = iter([held, *DECK[:3], reward, *DECK[3:8]])
        rehearsal.move(2, DrawFreeCard(to_hand=True))
        assert reward in at_the_flop(rehearsal).state.face_down.values()
        return as_the_gm_gets_it(rehearsal)

    (real, given), (other_real, other_given) = file_when_dealt(DECK[20], DECK[30]), file_when_dealt(DECK[21], DECK[31])
    assert real != other_real
    assert given == other_given


@pytest.mark.parametrize("seed", range(12))
def test_what_is_withheld_still_plays_and_looks_the_same_to_the_gm(seed):
    rehearsal = Rehearsal(NIGHTCRAWL, ["Ann", "Ben", "Cho", "Dev", "Eli", "Fay"], seed=seed)
    whim, gm, changed = rehearsal.whim, rehearsal.actor(1), 0
    for step in range(1, 301):
        rehearsal.press_first()
        seat = whim.randint(1, 3)
        hand = rehearsal.table.deck.hands.get(seat, DECK)
        play = PlayFreeCard(str(hand[0]), show=whim.random() < 0.3)
        commands = [DrawFreeCard(True), DrawFreeCard(False), play, ShuffleDiscards(), GatherFreeDeck(), None]
        if command := whim.choices(commands, [20, 10, 20, 3, 1, 100])[0]:
            rehearsal.attempt(seat, command)
        while whim.random() < 0.2 and rehearsal.table.last_move:
            rehearsal.undo()
        if step % 50 == 0:
            real, given = as_the_gm_gets_it(rehearsal, seed)
            table = load.empty(0, NIGHTCRAWL).after(given).table
            check(NIGHTCRAWL, table)
            assert [record.told_to(gm) for record in given] == [record.told_to(gm) for record in real]
            assert NIGHTCRAWL.view(table.play, True) == NIGHTCRAWL.view(rehearsal.state, True)
            deck, real_deck = table.deck, rehearsal.table.deck
            assert (deck.face_up, deck.hands.get(1)) == (real_deck.face_up, real_deck.hands.get(1))
            assert {s: len(h) for s, h in deck.hands.items()} == {s: len(h) for s, h in real_deck.hands.items()}
            changed += given != real
    assert changed


def dealing(*cards):
    rehearsal, dealt = Rehearsal(NIGHTCRAWL, ["Ann"]), iter(cards)
    rehearsal.chance.choice = lambda cards: next(dealt)
    return rehearsal


def an_undone_draw(secret):
    rehearsal = dealing(secret)
    rehearsal.move(2, DrawFreeCard(to_hand=True))
    return rehearsal, 1


def an_undone_discard(secret):
    rehearsal, _ = an_undone_draw(secret)
    rehearsal.move(2, PlayFreeCard(str(secret), show=False))
    return rehearsal, 1


def an_undone_flop(secret):
    return at_the_flop(dealing(*DECK[:3], secret, *DECK[3:8])), 1


def an_undone_look_through_the_gathered_deck(secret):
    rehearsal = dealing(secret, DECK[20], DECK[21])
    rehearsal.move(2, DrawFreeCard(to_hand=True))
    rehearsal.move(1, GatherFreeDeck())
    rehearsal.move(1, DrawFreeCard(to_hand=False))
    rehearsal.move(1, DrawFreeCard(to_hand=True))
    rehearsal.move(1, PlayFreeCard(str(DECK[21]), show=True))
    return rehearsal, 4


@pytest.mark.parametrize(
    "play", [an_undone_draw, an_undone_discard, an_undone_flop, an_undone_look_through_the_gathered_deck]
)
def test_an_undone_move_says_nothing_of_a_card_that_the_gm_never_saw(play):
    def file_when_dealt(secret):
        rehearsal, moves = play(secret)
        for _ in range(moves):
            rehearsal.undo()
        real, given = as_the_gm_gets_it(rehearsal)
        gm = rehearsal.actor(1)
        assert [record.told_to(gm) for record in given] == [record.told_to(gm) for record in real]
        return given

    assert file_when_dealt(DECK[20]) == file_when_dealt(DECK[21]) == file_when_dealt(DECK[30])


def test_a_card_that_was_shown_stays_itself_though_that_was_undone():
    rehearsal, _ = an_undone_discard(DECK[20])
    rehearsal.undo()
    rehearsal.move(2, PlayFreeCard(str(DECK[20]), show=True))
    rehearsal.undo()
    real, given = as_the_gm_gets_it(rehearsal)
    assert given[-2:] == real[-2:]
    assert load.empty(0, NIGHTCRAWL).after(given).table.deck.hands == {2: (DECK[20],)}


def with_a_second_deck(first, second):
    """`first` are the first deck's first two rewards and its last card, and `second` is a reward from the next deck."""
    rehearsal, wanted = Rehearsal(NIGHTCRAWL, ["Ann"]), iter([*DECK[:3], first[0], DECK[3], first[1]])
    rehearsal.chance.choice = lambda cards: next(wanted, None) or next(card for card in cards if card not in first)
    at_the_flop(rehearsal).move(1, WriteCall(3, "A long night", Suit.CLUBS))
    while len((state := rehearsal.state).deck.undrawn) > 1:
        call = min(state.calls.values(), key=lambda call: len(call.obstacles))
        rehearsal.move(1, CorrectCallObstacles(call.number, len(call.obstacles)))
    wanted = iter([first[2], DECK[50], second, DECK[49]])
    rehearsal.move(1, WriteCall(4, "The last card", Suit.CLUBS))
    rehearsal.move(1, WriteCall(5, "A second deck", Suit.CLUBS))
    return rehearsal


def redrawn(rehearsal):
    rehearsal.move(2, RedrawCall(5))


def to_the_next_night(rehearsal):
    while rehearsal.state.night == 1:
        rehearsal.move(1, MoveOn(1, rehearsal.state.stage, regardless=True))


@pytest.mark.parametrize("then", [lambda rehearsal: None, Rehearsal.undo, redrawn, to_the_next_night])
def test_a_second_deck_gives_away_no_reward(then):
    def file_when_dealt(first, reward):
        rehearsal = with_a_second_deck(first, reward)
        assert rehearsal.state.deck.packs == 2 and rehearsal.state.face_down[rehearsal.state.last_call] == reward
        rehearsal.chance.choice = lambda cards: next(card for card in DECK[30:] if card in cards)
        then(rehearsal)
        _, given = as_the_gm_gets_it(rehearsal)
        table = load.empty(0, NIGHTCRAWL).after(given).table
        check(NIGHTCRAWL, table)
        assert table.play.city == rehearsal.state.city
        return given

    # A reward can be the twin of another reward, of a card in the open, or of the obstacle on top of it.
    one, other, obstacle = DECK[20], DECK[21], DECK[50]
    assert file_when_dealt((one, other, obstacle), one) == file_when_dealt((obstacle, one, other), DECK[3])


def test_a_reshuffle_says_nothing_of_the_card_that_stays_in_a_hand():
    def file_when_held(card):
        rehearsal = dealing(card, *DECK[10:20])
        rehearsal.move(2, DrawFreeCard(to_hand=True))
        for discard in DECK[10:20]:
            rehearsal.move(2, DrawFreeCard(to_hand=True))
            rehearsal.move(2, PlayFreeCard(str(discard), show=False))
            rehearsal.move(2, ShuffleDiscards())
        return as_the_gm_gets_it(rehearsal)[1]

    assert file_when_held(DECK[0]) == file_when_held(DECK[51])


@pytest.mark.parametrize("seed", range(4))
def test_stand_ins_are_found_when_every_card_is_held(seed):
    rehearsal = Rehearsal(NIGHTCRAWL, ["Ann"], seed=seed)
    for _ in range(12):
        while undrawn(rehearsal.table.deck):
            rehearsal.move(2, DrawFreeCard(to_hand=rehearsal.whim.random() < 0.8))
        for card in rehearsal.whim.sample(rehearsal.table.deck.hands[2], 15):
            rehearsal.move(2, PlayFreeCard(str(card), show=rehearsal.whim.random() < 0.2))
        rehearsal.attempt(2, DiscardFaceUp())
        rehearsal.move(2, ShuffleDiscards())
    version = load.empty(0, NIGHTCRAWL)
    for record in as_the_gm_gets_it(rehearsal, seed)[1]:
        version = version.after([record])
        assert len(set(version.table.deck.drawn)) == len(version.table.deck.drawn)
    assert len(version.table.deck.hands[2]) == len(rehearsal.table.deck.hands[2])


def test_the_gm_gets_a_file_while_a_second_deck_is_open():
    stored = at_the_flop(Stored())
    exhaust_the_deck(stored)
    gm = Reader(stored.campaign, 1)
    given = load.latest(imported(gm.get(f"{gm.table}export/").content).pk, NIGHTCRAWL).table.play
    assert given.calls == stored.state.calls
    assert given.deck.packs == 2


def test_a_whisper_that_was_edited_leaves_no_trace_of_who_whispered():
    stored = Stored()
    stored.move(2, Say("/w Ben psst"))
    stored.move(2, EditWords(stored.head.seq, 0, "text", "hush"))
    *_, whisper, edit = json.loads(exported(stored.campaign, stored.actor(1)))["entries"]
    assert (whisper["seat"], whisper["events"]) == (edit["seat"], edit["events"]) == (None, [])


def test_the_gms_export_import_and_export_give_the_same_file():
    stored = at_the_flop(Stored())
    stored.move(2, DrawFreeCard(to_hand=True))
    stored.move(3, DrawFreeCard(to_hand=True))
    stored.undo()
    stored.move(2, Say("/w Ben psst"))
    file = exported(stored.campaign, stored.actor(1))
    assert file != exported(stored.campaign)
    again, first = (json.loads(each)["entries"] for each in (exported(imported(file), stored.actor(1)), file))
    assert again[:-1] == first


def assert_says_only_what_the_gm_saw(game, records, gm):
    """The file is another way that the cards might have lain, so a file made from it has to be the same."""

    def given(log, seed):
        return list(withholding.withheld(log, gm, withholding.plan_swaps(game, log, gm, Random(seed))))

    other = given(records, 1)
    version = load.empty(0, game)
    for record in other:
        version = version.after([record])
    check(game, version.table)
    assert [record.told_to(gm) for record in other] == [record.told_to(gm) for record in records]
    assert given(other, 2) == given(records, 2)


@pytest.mark.parametrize("seed", range(4))
def test_redraws_written_calls_and_undos_say_nothing_of_the_cards(seed):
    rehearsal = Rehearsal(NIGHTCRAWL, ["Ann", "Ben", "Cho"], seed=seed)
    whim = rehearsal.whim
    for step in range(1, 201):
        rehearsal.press_first()
        state, seat = rehearsal.state, whim.randint(1, 3)
        hand = rehearsal.table.deck.hands.get(seat, DECK)
        moves = [(seat, DrawFreeCard(True)), (seat, PlayFreeCard(str(hand[0]), whim.random() < 0.3))]
        moves += [(seat, ShuffleDiscards()), (1, WriteCall(state.last_call, "Written", whim.choice(list(Suit))))]
        for call in whim.sample(list(state.calls.values()), min(len(state.calls), 2)):
            moves += [(seat, RedrawCall(call.number)), (1, CorrectCallObstacles(call.number, len(call.obstacles)))]
        for move in whim.sample(moves, 2):
            rehearsal.attempt(*move)
        while whim.random() < 0.25 and rehearsal.table.last_move:
            rehearsal.undo()
        if step % 50 == 0:
            assert_says_only_what_the_gm_saw(NIGHTCRAWL, marked(rehearsal.log), rehearsal.actor(1))


@pytest.mark.parametrize("fixture", fixtures(), ids=lambda each: each.name)
def test_the_gms_file_of_a_stored_campaign_imports_and_says_nothing_of_the_cards(fixture):
    campaign = imported(fixture.read_bytes())
    head = load.latest(campaign.pk, campaign.rules)
    gm = next(actor for actor in actors(head.table).values() if actor.is_gm)
    assert_says_only_what_the_gm_saw(head.game, list(load.records(campaign.pk, head.game, 0)), gm)
    imported(exported(campaign, gm))
