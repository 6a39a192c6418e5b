import secrets

from django.conf import settings
from django.db import models
from django.utils.text import slugify

from rules.core.table import Role
from rules.engine.game import AnyGame
from rules.registry import GAMES


def new_token() -> str:
    """The secret part of a link: 128 bits, in letters that chat apps do not take for formatting."""
    return secrets.token_hex(16)


def new_slug() -> str:
    return secrets.token_hex(6)


class Campaign(models.Model):
    slug = models.CharField(max_length=12, unique=True, default=new_slug)  # an address, not a credential
    game = models.CharField(max_length=40)
    invite = models.CharField(max_length=32, unique=True, null=True, blank=True, default=new_token)  # or closed
    created = models.DateTimeField(auto_now_add=True)
    log_size = models.BigIntegerField(default=0)  # bytes counted against its quota

    # Derived from the log.
    name = models.TextField(default="")
    archived = models.BooleanField(default=False)
    night = models.IntegerField(default=0)
    phase = models.TextField(default="")

    def __str__(self) -> str:
        return self.name

    @property
    def rules(self) -> AnyGame:
        return GAMES[self.game]

    def file_name(self, ending: str) -> str:
        """Only letters, digits and hyphens from the campaign's name, and never a name that Windows reserves."""
        stem = slugify(self.name, allow_unicode=True)[:48].strip("-") or self.game
        return f"{stem}-{ending}"


class Seat(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="seats", db_index=False)
    number = models.IntegerField()
    key = models.CharField(max_length=32, unique=True, default=new_token)  # of its private link
    seen = models.IntegerField(default=0)  # the last entry that it has read, on any device
    active = models.DateTimeField(null=True, blank=True)  # when its page was last both visible and in use
    advised = models.BooleanField(default=False)  # its guest has been told how to keep it

    # Derived from the log.
    name = models.TextField()
    role = models.CharField(max_length=12)
    removed = models.BooleanField(default=False)
    reissues = models.IntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "number"], name="one_seat_a_number")]

    def __str__(self) -> str:
        return self.name

    @property
    def is_gm(self) -> bool:
        return self.role == Role.GM


class Holder(models.Model):
    """A user who may sit in a seat. Each device of a guest is a user of its own."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, db_index=False)
    campaign = models.ForeignKey(Campaign, models.CASCADE)
    seat = models.ForeignKey(Seat, models.CASCADE)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "campaign"], name="one_seat_a_user")]

    def __str__(self) -> str:
        return f"user {self.user_id} in seat {self.seat_id}"


class LastSeat(models.Model):
    """The seat that a user last held at a table. It outlives both, so that they can be told what happened."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, db_index=False)
    slug = models.CharField(max_length=12)
    seat = models.ForeignKey(Seat, models.SET_NULL, null=True)  # none once the campaign is deleted

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "slug"], name="one_last_seat_a_table")]

    def __str__(self) -> str:
        return f"user {self.user_id} at {self.slug}"


class OldInvite(models.Model):
    """A closed or replaced invitation. It seats nobody, but still leads those who have a seat to the table."""

    token = models.CharField(max_length=32, primary_key=True)
    campaign = models.ForeignKey(Campaign, models.CASCADE)

    def __str__(self) -> str:
        return f"old invitation to campaign {self.campaign_id}"
