import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import tables.campaigns.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Campaign",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.CharField(default=tables.campaigns.models.new_slug, max_length=12, unique=True)),
                ("game", models.CharField(max_length=40)),
                (
                    "invite",
                    models.CharField(
                        blank=True, default=tables.campaigns.models.new_token, max_length=32, null=True, unique=True
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("name", models.TextField(default="")),
                ("archived", models.BooleanField(default=False)),
                ("night", models.IntegerField(default=0)),
                ("phase", models.TextField(default="")),
            ],
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.IntegerField()),
                ("key", models.CharField(default=tables.campaigns.models.new_token, max_length=32, unique=True)),
                ("name", models.TextField()),
                ("role", models.CharField(max_length=12)),
                ("removed", models.BooleanField(default=False)),
                ("reissues", models.IntegerField(default=0)),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats",
                        to="campaigns.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Holder",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("campaign", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.campaign")),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("seat", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.seat")),
            ],
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(fields=("campaign", "number"), name="one_seat_a_number"),
        ),
        migrations.AddConstraint(
            model_name="holder",
            constraint=models.UniqueConstraint(fields=("user", "campaign"), name="one_seat_a_user"),
        ),
    ]
