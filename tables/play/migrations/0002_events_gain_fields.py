"""Changes no table. Release 0.1 cannot read the events stored from here on, and this makes it refuse the database."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("play", "0001_initial")]
