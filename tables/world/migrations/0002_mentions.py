from typing import Any

from django.db import migrations, models

from tables.world.models import mention_marks


def mark_mentions(apps: Any, editor: Any) -> None:
    pages = apps.get_model("world", "Page").objects
    mentioning = pages.filter(models.Q(text__contains="@") | models.Q(secret__contains="@"))
    for pk in list(mentioning.values_list("pk", flat=True)):
        page = pages.filter(pk=pk)
        page.update(mentions=mention_marks(*page.values_list("text", "secret").get()))


class Migration(migrations.Migration):
    dependencies = [("world", "0001_initial")]

    operations = [
        migrations.AddField("page", "mentions", models.TextField(default="", db_default="")),
        migrations.AddIndex("page", models.Index(fields=["campaign", "mentions", "id"], name="pages_by_mentions")),
        migrations.RunPython(mark_mentions, migrations.RunPython.noop),
    ]
