import pytest
from django.core.management import call_command

from rules.codec import write
from rules.table.notes import AddNote
from tables.play.models import Snapshot
from tests.tables.stored import Stored

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("loaded_dice")]


def test_a_snapshot_from_before_notes_were_counted_gives_way_to_the_log():
    stored = Stored()
    stored.move(1, AddNote("Clues", "A glove"))
    call_command("migrate", "play", "0001", verbosity=0)
    older = write(stored.table).replace('"last_shared_note":1,', "")
    Snapshot.objects.create(campaign=stored.campaign, seq=stored.head.seq, table=older)
    misread = stored.load()
    call_command("migrate", verbosity=0)
    assert misread != stored.head == stored.load()
