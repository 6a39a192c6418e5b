from django.db import migrations


class Migration(migrations.Migration):
    """Asks for a rebuild. Release 0.4 left entries filed under a night whose start had been undone."""

    dependencies = [("play", "0006_index_rows")]

    operations = [migrations.RunSQL("DELETE FROM play_rebuild", migrations.RunSQL.noop)]
