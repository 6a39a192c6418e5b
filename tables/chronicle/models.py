from django.db import models

from tables.campaigns.models import Campaign, new_token


class SharedLink(models.Model):
    """Lets anyone who has it read the story without a seat. Withdrawing it deletes the row."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="shared_link")
    token = models.CharField(max_length=32, unique=True, default=new_token)
    talk = models.BooleanField(default=False, db_default=False)  # whether it shows table talk too

    def __str__(self) -> str:
        return f"link to campaign {self.campaign_id}"
