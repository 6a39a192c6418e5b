import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="OldInvite",
            fields=[
                ("token", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("campaign", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.campaign")),
            ],
        ),
        migrations.CreateModel(
            name="LastSeat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.CharField(max_length=12)),
                (
                    "seat",
                    models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, to="campaigns.seat"),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("user", "slug"), name="one_last_seat_a_table")],
            },
        ),
    ]
