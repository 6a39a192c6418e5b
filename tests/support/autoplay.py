"""Campaigns played automatically through the real rules, for fixtures and benchmarks."""

from collections.abc import Sequence
from itertools import cycle

from msgspec.structs import replace

from rules.engine.commands import Command
from rules.engine.game import AnyGame
from rules.engine.offers import Offer
from rules.shared.rehearsal import GM_SEAT
from rules.shared.writing.talk import Say
from tables.campaigns.models import Seat
from tables.transfers.demo.storing import store
from tests.rules.rehearsing import Rehearsal

PLAYERS = ("Ines", "Malik", "Noor")
# The chance, at each move, of something other than the first button.
TALK, ERRAND, WHIM = 0.04, 0.14, 0.2
# Refusals and errands in a row after which a table counts as stuck.
PATIENCE = 1_000

_TALK = (
    "I have a bad feeling about this one.",
    "/roll d20 what the radio is playing",
    "Back in two minutes, the kettle is on.",
    "/w GM Can someone from last night turn up again?",
    "That is going in the recap.",
    "/secret 2d6 who is watching",
)
_PROSE = (
    "The bakeries are lit before anything else. I take the long way, past all of them.",
    "I keep hearing what I should have said. By the bridge it has stopped mattering.",
    "Rain on the ring road, and every light green for once.",
    "One day I will be asleep when this city is. Not this week.",
    "A fox crosses at the lights, on its way home like me.",
    "I wash my hands twice, and leave the telephone in the other room.",
    "The first tram goes by with nobody on it.",
)


class Autoplayer:
    """Plays every seat: usually its first button, and sometimes a random one."""

    def __init__(self, game: AnyGame, players: Sequence[str] = PLAYERS, seed: int = 0) -> None:
        self.rehearsal = Rehearsal(game, players, name=f"{game.title} demo", seed=seed)
        self.nights: list[int] = []  # of each entry
        self._talk, self._prose = cycle(_TALK), cycle(_PROSE)

    @property
    def night(self) -> int:
        return self.rehearsal.game.phases(self.rehearsal.state).night

    def play(self) -> None:
        """Add one entry."""
        rehearsal = self.rehearsal
        self.nights += [self.night] * (len(rehearsal.log) - len(self.nights))  # any made by hand since
        for _ in range(PATIENCE):
            seat = GM_SEAT if rehearsal.whim.random() < 0.15 else rehearsal.whim.choice(rehearsal.seats)
            if command := self._choose(seat):
                rehearsal.attempt(seat, command)
            if len(rehearsal.log) > len(self.nights):
                self.nights.append(self.night)
                return
        raise RuntimeError(f"Nobody has a move after entry {len(rehearsal.log)}.")

    def _choose(self, seat: int) -> Command | None:
        rehearsal, whim = self.rehearsal, self.rehearsal.whim
        prompt = rehearsal.prompt(seat)
        if not prompt.offers:
            return None
        if whim.random() < TALK:
            return Say(next(self._talk))
        if whim.random() < ERRAND and seat != GM_SEAT and (errands := self._errands(seat)):
            return whim.choice([errands[0], *errands]).buttons[0].command
        if whim.random() < WHIM and seat != GM_SEAT:
            offer = whim.choice(prompt.offers + prompt.extras)
            buttons = [button for button in offer.buttons if not button.tone] or offer.buttons
            return self._filled_in(offer, whim.choice(buttons).command)
        return self._filled_in(prompt.offers[0], prompt.offers[0].buttons[0].command)

    def _errands(self, seat: int) -> list[Offer]:
        """The choices in "My characters", leaving out the last section, which makes new characters."""
        game, actor = self.rehearsal.game, self.rehearsal.actor(seat)
        view = game.view(self.rehearsal.state, actor.is_gm)
        sections = game.sheet_tools(view, actor, (one for one in game.characters(view).values() if one.present))
        return [offer for section in sections[:-1] for offer in section.offers if any(f.choices for f in offer.fields)]

    def _filled_in(self, offer: Offer, command: Command) -> Command:
        blank = (field.name for field in offer.fields if field.kind == "prose" and not getattr(command, field.name, 1))
        radios = (field for field in offer.fields if field.kind == "radio" and hasattr(command, field.name))
        picked = {field.name: self.rehearsal.whim.choice(field.choices).value for field in radios}
        typed = {name: type(getattr(command, name))(value) for name, value in picked.items()}
        return replace(command, **typed, **{name: next(self._prose) for name in blank})


def build(game: AnyGame, entries: int, players: Sequence[str] = PLAYERS, seed: int = 0) -> Seat:
    """Play and store a campaign of so many entries. Returns its GM's seat."""
    player = Autoplayer(game, players, seed)
    while len(player.nights) < entries:
        player.play()
    return store(player.rehearsal, player.nights)
