"""A table in memory that can look at any seat's screen, and press its buttons."""

from random import Random

from msgspec.structs import replace

from rules.engine.undo import Undo, undoable
from rules.shared import rehearsal
from rules.shared.drawers import contents, drawers
from rules.shared.rehearsal import GM_SEAT

_WORDS = ("Marlowe", "the night nurse", "Odile", "a borrowed coat", "Rain on the ring road", "Dr Okafor")


class Rehearsal(rehearsal.Rehearsal):
    def __init__(self, *args, seed=0, **options):
        self.whim = Random(f"choices {seed}")  # apart from the dice, so that forcing one leaves the other alone
        super().__init__(*args, seed=seed, **options)

    def undo(self, seat=GM_SEAT):
        last = undoable(self.table, self.actor(seat))
        self.move(seat, Undo(last.seq if last else 0))

    def drawer_offers(self, seat):
        actor = self.actor(seat)
        return tuple(
            offer
            for drawer, _ in drawers(actor.role)
            for section in contents(self.game, self.table, actor, drawer)
            for offer in section.offers
        )

    def offers(self, seat, *, in_drawers=False):
        prompt = self.prompt(seat)
        return prompt.offers + prompt.extras + (self.drawer_offers(seat) if in_drawers else ())

    def story(self, seat):
        """The log as one seat reads it."""
        actor = self.actor(seat)
        return [line for record in self.log for line in record.told_to(actor)]

    def press_first(self, seat=None):
        """Press the first button in "Your move": this seat's, or that of any seat with one. False if there is none."""
        waited_for = [number for number in ([seat] if seat else self.seats) if self.prompt(number).offers]
        if waited_for:
            mover = self.whim.choice(waited_for)
            self.move(mover, self.prompt(mover).offers[0].buttons[0].command)
        return bool(waited_for)

    def random_move(self, *, in_drawers=False):
        """A seat, and any of its buttons with the fields filled at random. The rules may still refuse it."""
        for seat in self.whim.sample(self.seats, len(self.seats)):
            if offers := self.offers(seat, in_drawers=in_drawers):
                offer = self.whim.choice(offers)
                command = self.whim.choice(offer.buttons).command
                edited = [field for field in offer.fields if hasattr(command, field.name) and self.whim.random() < 0.6]
                values = {field.name: self._value(field, getattr(command, field.name)) for field in edited}
                return seat, replace(command, **values)
        return None

    def play_randomly(self, attempts, *, in_drawers=False):
        for _ in range(attempts):
            if chosen := self.random_move(in_drawers=in_drawers):
                self.attempt(*chosen)

    def _value(self, field, prefilled):
        values = [choice.value for choice in field.choices]
        match field.kind:
            case "switch":
                return not prefilled
            case "number":
                return self.whim.randint(0, 6)
            case "checks":
                return tuple(value for value in values if self.whim.random() < 0.5)
            case "radio" | "select":
                chosen = self.whim.choice(values)
                # A browser sends the bare value, which the codec turns back into an enum.
                return type(prefilled)(chosen) if isinstance(prefilled, type(chosen)) else chosen
            case _:
                return self.whim.choice([*values, *_WORDS])
