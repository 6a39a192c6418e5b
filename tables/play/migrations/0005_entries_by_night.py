from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("play", "0004_vacuum")]

    operations = [
        migrations.AddIndex(
            "entry", models.Index(fields=["campaign", "night", "seq", "about"], name="entries_by_night")
        )
    ]
