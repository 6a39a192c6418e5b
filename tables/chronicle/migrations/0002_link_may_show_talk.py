from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("chronicle", "0001_initial")]

    operations = [migrations.AddField("sharedlink", "talk", models.BooleanField(default=False, db_default=False))]
