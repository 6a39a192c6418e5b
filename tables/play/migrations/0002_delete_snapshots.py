"""Notes, threads, ties and undo are held differently. An older snapshot would decode, and be wrong."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def delete_snapshots(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    apps.get_model("play", "Snapshot").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [("play", "0001_initial")]

    operations = [migrations.RunPython(delete_snapshots, reverse_code=delete_snapshots)]
