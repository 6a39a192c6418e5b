from collections.abc import Iterable

from django.db import models

from rules.engine.events import Event
from tables.campaigns.models import Campaign


class Entry(models.Model):
    """What one move did. The log of entries is the truth, and every other row can be rebuilt from it."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="entries", db_index=False)
    seq = models.IntegerField()
    command_id = models.CharField(max_length=64)
    seat = models.IntegerField(null=True)  # none for an anonymous move, or the server's
    at = models.DateTimeField()
    events = models.TextField()

    # Derived, so that history can query without replaying.
    voided = models.BooleanField(default=False)
    night = models.IntegerField()
    kinds = models.TextField()  # ",roll,story,", of every line, secret ones too
    about = models.TextField()  # characters: ",3,5,"
    words = models.TextField()  # folded, of every line: check a match against what its reader may see
    faces = models.TextField()  # of the six-sided dice rolled in the open: "364"
    changes = models.TextField()  # JSON of `changes.Change`s, or empty

    class Meta:
        constraints = [
            # Two writers cannot both append to the same head, so this is the campaign's lock.
            models.UniqueConstraint(fields=["campaign", "seq"], name="one_entry_a_seq"),
            models.UniqueConstraint(fields=["campaign", "command_id"], name="one_entry_a_command"),
        ]
        indexes = [models.Index(fields=["campaign", "night", "seq"], name="entries_by_night")]

    def __str__(self) -> str:
        return f"entry {self.seq}"


def holding_any(column: str, texts: Iterable[str]) -> models.Q:
    """Matches the rows that have one of these texts in a column, or every row if there are none."""
    return models.Q(*((f"{column}__contains", text) for text in texts), _connector=models.Q.OR)


def with_event(*kinds: type[Event]) -> models.Q:
    """Matches the entries that hold an event of one of these kinds. Typed text cannot, since its quotes are escaped."""
    return holding_any("events", (f'"event":"{kind.__struct_config__.tag}"' for kind in kinds))


class IndexRow(models.Model):
    """What one stretch of entries has under one key. See `tables.play.index`."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="index_rows", db_index=False)
    key = models.TextField()
    stretch = models.IntegerField()  # its last entry
    value = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "key", "stretch"], name="one_row_a_key")]

    def __str__(self) -> str:
        return f"{self.key} up to entry {self.stretch}"


class Snapshot(models.Model):
    """The table after one entry, to save replaying those before it."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="snapshots", db_index=False)
    seq = models.IntegerField()
    table = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "seq"], name="one_snapshot_a_seq")]

    def __str__(self) -> str:
        return f"snapshot {self.seq}"


class Rebuild(models.Model):
    """How far an upgrade has come in deriving every campaign's columns, rows and snapshots in one shape."""

    shape = models.CharField(max_length=64, unique=True)
    last_campaign = models.BigIntegerField(default=0)
    finished = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.shape
