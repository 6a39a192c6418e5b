"""The log's notice that a campaign was imported from a file that lacked other people's secrets."""

from rules.core.story import Kind, Line
from rules.engine.events import Event


class ImportedWithoutSecrets(Event, frozen=True, tag="imported_without_secrets"):
    lasting = True
    whispers_left_out: bool
    cards_dealt_afresh: bool

    def tell(self) -> tuple[Line, ...]:
        text = "This campaign was imported from a GM's export."
        if self.whispers_left_out:
            text += " Whispers that the GM could not read were left out."
        if self.cards_dealt_afresh:
            text += " Any cards that the GM had not seen, face down or in someone's hand, were dealt afresh."
        return (Line(text, Kind.TABLE),)
