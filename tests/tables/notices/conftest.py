from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from tables.notices import outbox
from tables.notices.models import Receiver
from tables.play.models import Entry
from tests.support.stand_ins import Discord, PushService
from tests.tables.stored import Stored


@pytest.fixture
def stored(db, loaded_dice):
    return Stored()


@pytest.fixture
def service(settings):
    with PushService() as stand_in:
        settings.NOTICE_STAND_INS = [stand_in.origin]
        yield stand_in


@pytest.fixture
def discord(settings):
    with Discord() as stand_in:
        settings.NOTICE_STAND_INS = [stand_in.origin]
        yield stand_in


@pytest.fixture
def later():
    """Runs the outbox as if a minute had passed since the last entry, and every wait were over, so many times."""

    def run(times=12):
        Entry.objects.update(at=F("at") - timedelta(minutes=1))
        for _ in range(times):
            Receiver.objects.update(due=timezone.now())
            outbox.deliver_next()

    return run
