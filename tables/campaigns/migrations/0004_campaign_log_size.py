from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0003_fill_last_seats"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="log_size",
            field=models.BigIntegerField(default=0),
        ),
    ]
