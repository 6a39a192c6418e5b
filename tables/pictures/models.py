from django.core.files.storage import default_storage
from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver

from tables.campaigns.models import Campaign
from tables.pictures.converter import SIZES


class Picture(models.Model):
    """One picture, stored as a file in each of `SIZES`."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="pictures", db_index=False)
    owner = models.CharField(max_length=40)  # what it is a picture of, by a name that survives export: "character-3"
    version = models.CharField(max_length=16)  # new with each upload, so that a browser can cache an address
    width = models.IntegerField()  # of the largest size
    height = models.IntegerField()
    size = models.IntegerField()  # in bytes, of all its files

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "owner"], name="one_picture_an_owner")]

    def __str__(self) -> str:
        return self.owner

    def file_name(self, size: str) -> str:
        return f"pictures/{self.campaign_id}/{self.version}-{size}.webp"


class StoredFile(models.Model):
    """A file of `storage.DatabaseStorage`."""

    name = models.CharField(max_length=200, primary_key=True)
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.name


@receiver(post_delete, sender=Picture)
def delete_files(instance: Picture, **_: object) -> None:
    """A signal, so that it also runs when a campaign is deleted."""
    for size in SIZES:
        default_storage.delete(instance.file_name(size))
