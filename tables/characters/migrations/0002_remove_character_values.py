from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("characters", "0001_initial")]

    operations = [migrations.RemoveField(model_name="character", name="values")]
