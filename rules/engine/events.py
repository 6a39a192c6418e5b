"""Events: the outcomes that the log stores."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from rules.core.story import Line, Who
from rules.core.table import Table

S = TypeVar("S")


class Event(Struct, frozen=True, tag_field="event", forbid_unknown_fields=True):
    """An outcome, stored for good under its tag. Applying it never rolls or consults a rule."""

    reveals: ClassVar[bool] = False  # rolls, draws or shows something, so only a GM may undo it
    final: ClassVar[bool] = False  # no undo reaches it, or any move before it; it cannot be `confined`
    # The fields that hold someone's own words, each with the text that takes their place when they are deleted.
    written: ClassVar[Mapping[str, str]] = {}
    # The fields that repeat another event's words, whole or as a quotation, which an edit must reach too.
    quoted: ClassVar[tuple[str, ...]] = ()
    refilable: ClassVar[bool] = False

    @property
    def lasting(self) -> bool:
        """Whether it outlives an undo. Such an event must still apply once the moves before it are voided.

        A subclass sets `lasting = True`, or has a field of this name if only some of its events last.
        """
        return False

    @property
    def changes_state(self) -> bool:
        """False for a kind that only tells something, such as talk or a free roll."""
        return type(self).apply_to is not Event.apply_to

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return table

    def tell(self) -> tuple[Line, ...]:
        """Its lines in the log. No reader is shown anything else of an event."""
        return ()

    def own_words(self) -> dict[str, str]:
        """The texts that a person typed, by field. Override it to leave out a suggestion that was only accepted."""
        return {
            field: text for field, blank in self.written.items() if (text := getattr(self, field)) not in ("", blank)
        }

    def reworded(self, field: str, text: str) -> "Event":
        return replace(self, **{field: text}, **({"edited": True} if hasattr(self, "edited") else {}))

    def requoted(self, requote: Callable[[str], str]) -> "Event":
        """A copy with `requote` applied to the `quoted` fields and to accepted suggestions, which can quote too."""
        fields = {*self.quoted, *self.written}.difference(self.own_words())
        texts = {field: old for field in fields if isinstance(old := getattr(self, field), str)}
        return replace(self, **{field: new for field, old in texts.items() if (new := requote(old)) != old})

    def seat_names(self) -> tuple[str, ...]:
        """The fields that can hold the name of a seat, if it has them. An erased name is looked for there."""
        if hasattr(self, "seat"):
            return "by", "name", "before", "to_names"
        return ("by",) if self.changes_state else ("by", "name")

    def about(self) -> tuple[int, ...]:
        """The characters in whose history it belongs."""
        who = getattr(self, "who", None)
        return (who.id,) if isinstance(who, Who) else ()

    def confined(self) -> bool:
        """Whether it reads and changes no character but those it is about, so that undo can pass over it."""
        return bool(self.about())


class GameEvent(Event, Generic[S], frozen=True):
    """An event that changes only the game's own state."""

    def apply(self, state: S) -> S:
        return state

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return replace(table, play=self.apply(table.play))
