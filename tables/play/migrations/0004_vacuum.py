from typing import Any

from django.db import migrations


def vacuum(apps: Any, editor: Any) -> None:
    """Earlier releases left old copies of rows in SQLite's free space, where deleting words would not reach them."""
    if editor.connection.vendor == "sqlite":
        editor.execute("VACUUM")


class Migration(migrations.Migration):
    atomic = False  # SQLite cannot vacuum in a transaction
    dependencies = [("play", "0003_rebuild")]
    operations = [migrations.RunPython(vacuum, migrations.RunPython.noop)]
