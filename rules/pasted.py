"""Lists as people paste them."""

from rules.refusal import require


def pasted_list(text: str, expected: int, what: str) -> tuple[str, ...]:
    """Exactly `expected` items, one a line, or a `Refusal`. `what` names them in the plural: "events"."""
    items = tuple(line.strip() for line in text.splitlines() if line.strip())
    require(len(items) == expected, f"That is {len(items)} {what}, and {expected} are needed, one a line.")
    return items
