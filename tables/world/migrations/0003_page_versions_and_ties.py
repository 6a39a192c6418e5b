from django.db import migrations


class Migration(migrations.Migration):
    """Only the models' names change. Their tables keep theirs."""

    dependencies = [("world", "0002_mentions")]

    operations = [
        migrations.AlterModelTable("version", "world_version"),
        migrations.AlterModelTable("tie", "world_tie"),
        migrations.RenameModel("Version", "PageVersion"),
        migrations.RenameModel("Tie", "PageTie"),
    ]
