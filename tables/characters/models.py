from django.db import models

from tables.campaigns.models import Campaign


class Character(models.Model):
    """A character's sheet as it stands, written from the log."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="characters", db_index=False)
    number = models.IntegerField()
    owner = models.IntegerField()  # a seat's number
    player = models.IntegerField()  # another seat's while it is lent
    name = models.TextField()
    kind = models.TextField()
    status = models.CharField(max_length=20)
    summary = models.TextField()
    pronouns = models.TextField(default="", db_default="")  # as typed
    portrait = models.TextField(default="", db_default="")  # the version of its picture, if it has one

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "number"], name="one_character_a_number")]

    def __str__(self) -> str:
        return self.name


class Relationship(models.Model):
    character = models.ForeignKey(Character, models.CASCADE, related_name="relationships")
    name = models.TextField()
    standing = models.TextField()
    over = models.BooleanField()

    def __str__(self) -> str:
        return self.name
