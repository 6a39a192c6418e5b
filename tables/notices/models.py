from django.contrib.sessions.models import Session
from django.db import models
from django.utils import timezone

from tables.campaigns.models import Campaign, Holder, Seat


class Digest(models.Model):
    """A cache of what the home page says of a seat's table, true for as long as `seq` and `seen` are."""

    seat = models.OneToOneField(Seat, models.CASCADE, primary_key=True)
    seq = models.IntegerField(default=0)
    seen = models.IntegerField(default=0)
    my_move = models.BooleanField(default=False)
    unread = models.IntegerField(default=0)
    addressed = models.IntegerField(default=0)
    evening = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"seat {self.seat_id} at entry {self.seq}"


class Ping(models.Model):
    """How Discord is to tell a seat that it is their move, and when it last did."""

    seat = models.OneToOneField(Seat, models.CASCADE, primary_key=True)
    discord_id = models.CharField(max_length=20, default="")
    sent = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"ping for seat {self.seat_id}"


class Receiver(models.Model):
    """One browser's push subscription to a table, or a table's Discord webhook."""

    campaign = models.ForeignKey(Campaign, models.CASCADE)
    # Both are empty for Discord. A subscription ends when its device loses the seat or signs out.
    holder = models.ForeignKey(Holder, models.CASCADE, null=True)
    session = models.ForeignKey(Session, models.CASCADE, null=True)
    address = models.TextField()  # a credential
    origin = models.TextField()  # where this server was reached when the receiver was added
    keys = models.JSONField(default=dict)  # a browser's p256dh and auth
    topics = models.JSONField(default=list)  # what goes to Discord

    cursor = models.IntegerField()  # the last entry dealt with
    unfinished = models.BooleanField(default=False)  # it has work even if the log has not grown
    due = models.DateTimeField(default=timezone.now)  # not before; a worker leases it by putting this off
    told_of_move = models.DateTimeField(null=True)
    failures = models.IntegerField(default=0)  # in a row
    problem = models.TextField(default="")  # the last one, in words for a GM
    stopped = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign"], condition=models.Q(holder=None), name="one_webhook_a_table"),
            models.UniqueConstraint(fields=["holder", "session"], name="one_subscription_a_device"),
        ]

    def __str__(self) -> str:
        return f"receiver {self.pk}"


class Post(models.Model):
    """What Discord shows for a run of entries, a night or a call. It holds no words, so no deleted ones linger."""

    receiver = models.ForeignKey(Receiver, models.CASCADE, related_name="posts")
    first = models.IntegerField(default=0)
    last = models.IntegerField(default=0)
    night = models.IntegerField(null=True)  # for a recap
    called = models.JSONField(default=list)  # for "Your move", the numbers of its seats
    topics = models.JSONField(default=list)  # as they were chosen when it was made
    messages = models.JSONField(default=list)  # [Discord's id, a keyed hash of the text] for each part sent
    outdated = models.BooleanField(default=True)
    urgent = models.BooleanField(default=False)  # an undo, an edit or a deletion has outdated it

    class Meta:
        indexes = [models.Index(fields=["receiver", "outdated"])]

    def __str__(self) -> str:
        return f"post {self.pk}"
