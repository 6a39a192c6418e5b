from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0002_remove_character_values"),
    ]

    operations = [
        migrations.AddField(
            model_name="character",
            name="portrait",
            field=models.TextField(db_default="", default=""),
        ),
        migrations.AddField(
            model_name="character",
            name="pronouns",
            field=models.TextField(db_default="", default=""),
        ),
    ]
