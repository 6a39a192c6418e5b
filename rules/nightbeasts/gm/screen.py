"""What the GM's screen shows of each beast. It holds no secret, since a GM's screen may be shared."""

from collections.abc import Iterator

from rules.core.text import isolated
from rules.engine.offers import Section
from rules.nightbeasts.beast import Beast
from rules.nightbeasts.state import View


def _people(beast: Beast) -> Iterator[str]:
    for tie in beast.ties:
        if not tie.over:
            yield f"{isolated(tie.name)}: {tie.words}"
    for victim in reversed(beast.victims):
        fate = "risen, killed" if victim.risen else "killed" if victim.dead else "stunned"
        yield f"{isolated(victim.name)}: {fate} on night {victim.night}"


def dossiers(view: View) -> tuple[Section, ...]:
    return tuple(
        Section(f"dossier-{beast.id}", beast.name, text=beast.summary, items=tuple(_people(beast)))
        for beast in view.beasts.values()
        if beast.present
    )
