import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("campaigns", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Character",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.IntegerField()),
                ("owner", models.IntegerField()),
                ("player", models.IntegerField()),
                ("name", models.TextField()),
                ("kind", models.TextField()),
                ("status", models.CharField(max_length=20)),
                ("summary", models.TextField()),
                ("values", models.JSONField()),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="characters",
                        to="campaigns.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Relationship",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("standing", models.TextField()),
                ("over", models.BooleanField()),
                (
                    "character",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="relationships",
                        to="characters.character",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="character",
            constraint=models.UniqueConstraint(fields=("campaign", "number"), name="one_character_a_number"),
        ),
    ]
