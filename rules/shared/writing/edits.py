"""A change to a text that someone else, or its writer on another device, may have saved since."""

from msgspec import Struct

from rules.core.refusal import require
from rules.core.text import DOCUMENT_LIMIT
from rules.shared.writing.merging import merge


class Edit(Struct, frozen=True):
    base: str  # the text that it began from
    typed: str

    def onto(self, saved: str, limit: int = DOCUMENT_LIMIT) -> str:
        """The text to store: this edit, merged with whatever has been saved since it began."""
        merged = merge(self.base, saved, self.typed).strip()
        require(
            len(merged) <= limit,
            f"With what was saved meanwhile, that would be over {limit:,} characters. Shorten it first.",
        )
        return merged
