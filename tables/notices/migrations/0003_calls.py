from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("notices", "0002_urgent_posts")]

    operations = [migrations.AddField("post", "called", models.JSONField(default=list))]
