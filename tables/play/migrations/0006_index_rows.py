from django.db import migrations, models


class Migration(migrations.Migration):
    """The rows are made by the rebuild that follows."""

    dependencies = [("campaigns", "0005_between_evenings"), ("play", "0005_entries_by_night")]

    operations = [
        migrations.CreateModel(
            "IndexRow",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "campaign",
                    models.ForeignKey("campaigns.campaign", models.CASCADE, related_name="index_rows", db_index=False),
                ),
                ("key", models.TextField()),
                ("stretch", models.IntegerField()),
                ("value", models.TextField()),
            ],
            {"constraints": [models.UniqueConstraint(fields=("campaign", "key", "stretch"), name="one_row_a_key")]},
        ),
        migrations.RemoveIndex("entry", "entries_by_night"),
        migrations.AddIndex("entry", models.Index(fields=["campaign", "night", "seq"], name="entries_by_night")),
    ]
