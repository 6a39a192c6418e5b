"""When the group next meets, and who is coming."""

from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from rules.core.refusal import require
from rules.core.story import Kind, Line
from rules.core.table import Evening, Reply, Table
from rules.core.text import isolated
from rules.engine.commands import Access, Command, Turn
from rules.engine.events import Event

# Seconds since 1970, up to the year 3000. Zero is no evening.
Moment = Annotated[int, Meta(ge=0, le=32_503_680_000)]
# An evening is shown until it has been going on for this long.
HOURS_SHOWN = 4


class EveningSet(Event, frozen=True, tag="evening_set"):
    lasting = True
    start: Moment
    by: str

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return replace(table, evening=Evening(self.start))

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"{isolated(self.by)} {'sets' if self.start else 'calls off'} the next evening.", Kind.TABLE),)


class SetEvening(Command, frozen=True, tag="set_evening"):
    """Clears the replies, so that everyone is asked about the new time."""

    access = Access.GM
    while_paused = True
    start: Moment

    def decide(self, turn: Turn[Any]) -> None:
        require(self.start != turn.table.evening.start, "That is how it is already.")
        turn.emit(EveningSet(self.start, turn.actor.name))


class EveningAnswered(Event, frozen=True, tag="evening_answered"):
    lasting = True
    seat: int
    name: str
    reply: Reply

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return replace(table, evening=Evening(table.evening.start, {**table.evening.replies, self.seat: self.reply}))

    def tell(self) -> tuple[Line, ...]:
        can = {"yes": "can", "no": "cannot", "maybe": "may"}[self.reply]
        return (Line(f"{isolated(self.name)} {can} come to the next evening.", Kind.TABLE),)


class AnswerEvening(Command, frozen=True, tag="answer_evening"):
    access = Access.SEATED
    while_paused = True
    start: int  # that was on screen
    reply: Reply

    def decide(self, turn: Turn[Any]) -> None:
        evening, actor = turn.table.evening, turn.actor
        require(self.start and self.start == evening.start, "The next evening has changed. Look at it again.")
        require(evening.replies.get(actor.seat) != self.reply, "That is your answer already.")
        turn.emit(EveningAnswered(actor.seat, actor.name, self.reply))
