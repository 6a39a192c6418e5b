"""The outbox in real servers, which admit the stand-in through the tests' launcher."""

from tests.support.processes import wait_until
from tests.support.stand_ins import NEVER, Discord


def connected(seat_at, server, discord):
    [gail] = seat_at(server.url)
    gail.post(f"{gail.path}notices/discord/", address=discord.address, topics="story")
    return gail


def test_two_workers_post_each_line_once_and_in_order(start_on_postgres, seat_at):
    with Discord() as discord:
        server = start_on_postgres(workers=2, env={"STAND_INS": discord.origin})
        gail = connected(seat_at, server, discord)
        lines = [f"Line {number}." for number in range(45)]
        for line in lines:
            gail.say(f"/narrate {line}")
        wait_until(lambda: lines[-1] in discord.text, "the last line")
        assert discord.text.split("\n") == lines


def test_play_goes_on_while_a_receiver_hangs(start_embedded, seat_at):
    with Discord() as discord:
        discord.answers.append(NEVER)
        gail = connected(seat_at, start_embedded(env={"STAND_INS": discord.origin}), discord)
        gail.say("/narrate One.")
        wait_until(lambda: discord.requests, "a request")
        gail.say("/narrate Two.")
        assert gail.page.log[-1].count("Two.") == 1 and discord.messages == {}
