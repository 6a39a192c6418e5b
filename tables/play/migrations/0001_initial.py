import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("campaigns", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("seq", models.IntegerField()),
                ("command_id", models.CharField(max_length=64)),
                ("seat", models.IntegerField(null=True)),
                ("at", models.DateTimeField()),
                ("events", models.TextField()),
                ("voided", models.BooleanField(default=False)),
                ("night", models.IntegerField()),
                ("kinds", models.TextField()),
                ("about", models.TextField()),
                ("words", models.TextField()),
                ("faces", models.TextField()),
                ("changes", models.TextField()),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="campaigns.campaign",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("campaign", "seq"), name="one_entry_a_seq"),
                    models.UniqueConstraint(fields=("campaign", "command_id"), name="one_entry_a_command"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("seq", models.IntegerField()),
                ("table", models.TextField()),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="snapshots",
                        to="campaigns.campaign",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("campaign", "seq"), name="one_snapshot_a_seq")],
            },
        ),
    ]
