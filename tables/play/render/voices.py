from rules.core.table import Actor
from rules.engine.offers import Panel
from rules.shared.writing.voices import offered
from tables.play.log.load import Version


def voices(head: Version, actor: Actor) -> tuple[Panel, ...]:
    """The message box's choice of voice."""
    return (Panel("table-voices", "play/voices.html:choice", offered(head.game, head.table, actor)),)
