"""Every move against every role. A new move fails here until someone has listed who may make it."""

from random import Random

import pytest

from rules.core.refusal import Refusal
from rules.core.table import STRANGER, Role
from rules.engine.codec import codec
from rules.engine.referee import decide, guard
from rules.registry import GAMES
from rules.shared.safety import Pause
from rules.shared.seating.campaign import ArchiveCampaign
from tests.rules.playing import ANN, BEN, GM, Playing

pytestmark = pytest.mark.parametrize("game", GAMES.values(), ids=list(GAMES))

NO_SOCKET = ()
GMS = ("gm",)
ITS_PLAYER = ("its player",)
PLAYERS = ("gm", "its player", "another player")
SEATED = (*PLAYERS, "spectator")

MOVES = {
    "table": {
        NO_SOCKET: "start_campaign claim_seat take_seat reissue_seat set_pronouns set_portrait remove_portrait "
        "begin_profile edit_profile erase erase_profile forget_profile change_world",
        SEATED: "nudge answer_evening "
        "say edit_words delete_words roll_dice pause resume set_boundary rename_seat leave_table",
        PLAYERS: """narrate
            undo another
            set_character_status lend_character write_caption
            move_thread draw_free_card play_free_card discard_face_up shuffle_free_discards""",
        GMS: """set_evening answer_claim
            rename_campaign archive_campaign give_character set_role hand_over remove_seat play_scene
            enter_dice clear_dice take_back_roll throw_again gather_free_deck lift_boundary
            correct_number correct_text add_item remove_item correct_relationship set_switch set_amount set_table
            ask_oracle roll_on_table open_table start_table close_table save_roll_table delete_roll_table
            amend_table add_tables""",
    },
    "nightcrawl": {
        SEATED: "redraw_call",
        PLAYERS: "make_character retell_calls",
        ITS_PLAYER: """answer_call pass meet_at_call ride_with leave rename_character trade_cash complicate buy_off
            go_home reroll face_obstacle settle_obstacle prepare name_gear connect spend_connection head_out drive_on
            settle_travel save_for put_by end_goal swap_twist""",
        GMS: """write_type remove_type move_on move_car waive_test return_round
            correct_car_obstacles correct_call_obstacles write_call""",
    },
    "nightbeasts": {
        PLAYERS: "make_beast play_risen describe_failure answer_roll",
        ITS_PLAYER: """note_power use_power feed set_stakes change_pool back_out roll_action take_lead heal
            sleep_off roll_off make_tie end_tie face_threat""",
        GMS: """reveal_risen give_condition impose_condition grant_sleep begin_night set_scene end_night
            restore_beast warn_of_condition lift_warning rule_on_threat warn_beast lift_failure call_last_rolls""",
    },
}


def listing(game):
    groups = (*MOVES["table"].items(), *MOVES[game.slug].items())
    return {tag: roles for roles, tags in groups for tag in tags.split()}


def examples(game, character):
    """One command of each kind, by tag. Guards come first and read only `character`, so the rest is left blank."""
    return {
        kind.__struct_config__.tag: kind(
            **{name: character if name == "character" else None for name in kind.__struct_fields__}
        )
        for kind in codec(game).commands
    }


def passes(game, table, actor, command):
    try:
        guard(game, table, actor, command)
    except Refusal as refusal:
        assert str(decide(game, table, actor, command, Random(0))) == str(refusal)
        return False
    return True


def test_every_move_is_listed(game):
    assert sorted(examples(game, 1)) == sorted(listing(game))


def test_each_move_is_open_to_its_listed_roles_and_no_others(game):
    play = Playing(game)
    character = play.make_character(ANN)
    seats = {"gm": GM, "its player": ANN, "another player": BEN, "spectator": play.join("Sam", Role.SPECTATOR)}
    cast = {role: play.actor(seat) for role, seat in seats.items()} | {"outsider": STRANGER}
    for tag, command in examples(game, character).items():
        unknown = str(codec(game).read_command({"move": tag})) == str(codec(game).read_command({"move": "?"}))
        admitted = () if unknown else tuple(role for role in cast if passes(game, play.table, cast[role], command))
        assert admitted == listing(game)[tag], tag


@pytest.mark.parametrize("stop", [Pause(), ArchiveCampaign(True)], ids=["paused", "archived"])
def test_a_stopped_table_takes_no_move_of_a_player_in_the_game(game, stop):
    play = Playing(game)
    commands = examples(game, play.make_character(ANN)).values()
    play.move(GM, stop)
    open_moves = [command for command in commands if passes(game, play.table, play.actor(ANN), command)]
    assert open_moves
    assert [
        command for command in open_moves if command.__module__.startswith(game.package) and not command.anonymous
    ] == []
