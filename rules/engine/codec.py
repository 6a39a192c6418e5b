"""The stored and sent forms of one game's commands, events and state."""

import re
from functools import cache, reduce
from operator import or_
from typing import Any

import msgspec

from rules.core.refusal import Refusal
from rules.core.table import Table
from rules.core.text import shortened, tidy
from rules.engine.commands import Access, Command
from rules.engine.events import Event
from rules.engine.game import AnyGame


class Codec:
    def __init__(self, game: AnyGame) -> None:
        self.commands = game.commands
        self.events = game.events
        self._sendable = {
            kind.__struct_config__.tag: kind for kind in self.commands if kind.access is not Access.SERVER
        }
        any_event: Any = reduce(or_, self.events)
        state: Any = type(game.start())
        self._events: msgspec.json.Decoder[tuple[Event, ...]] = msgspec.json.Decoder(tuple[any_event, ...])
        self._table: msgspec.json.Decoder[Table[Any]] = msgspec.json.Decoder(Table[state])

    def read_command(self, sent: dict[str, Any]) -> Command | Refusal:
        """A command from a browser, where form fields make strings of numbers."""
        name = sent.get("move")
        if not isinstance(name, str) or name not in self._sendable:
            return Refusal("The table does not know that move. Reload the page and try again.")
        try:
            values = {tidy(key): _tidied(value) for key, value in sent.items()}
            return msgspec.convert(values, self._sendable[name], strict=False)
        except msgspec.ValidationError as error:
            return Refusal(_plainly(error))

    def read_events(self, stored: str | bytes | msgspec.Raw) -> tuple[Event, ...]:
        return self._events.decode(stored)

    def read_table(self, stored: str | msgspec.Raw) -> Table[Any]:
        return self._table.decode(stored)


def _tidied(value: object) -> object:
    if isinstance(value, list):
        return [tidy(item) if isinstance(item, str) else item for item in value]
    return tidy(value) if isinstance(value, str) else value


def _plainly(error: msgspec.ValidationError) -> str:
    """The mistakes that a person can make in a form, in their words rather than the decoder's."""
    if long := re.match(r"Expected `str` of length <= (\d+)", str(error)):
        return f"That is too long. The limit is {int(long[1]):,} characters."
    if re.match(r"Expected `int.*`, got `(str|float)`", str(error)):
        return "That needs a whole number."
    if bound := re.match(r"Expected `int` ([<>])= (-?\d+)", str(error)):
        return f"That number can be at {'most' if bound[1] == '<' else 'least'} {int(bound[2]):,}."
    return f"That move could not be read: {shortened(str(error), 200)}."


def write(value: object) -> str:
    return msgspec.json.encode(value).decode()


@cache
def codec(game: AnyGame) -> Codec:
    return Codec(game)
