from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("notices", "0001_initial")]

    operations = [migrations.AddField("post", "urgent", models.BooleanField(default=False))]
