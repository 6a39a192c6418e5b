"""Finds the receivers that the log has passed, and delivers to each under a lease, on threads apart from play."""

import logging
import threading
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.db import Error, connection
from django.db.models import Exists, OuterRef, Q, Value
from django.db.models.functions import Least
from django.utils import timezone

from tables.notices import discord, leases, push
from tables.notices.models import Receiver
from tables.notices.outbound import Failure
from tables.play.models import Entry

logger = logging.getLogger(__name__)

THREADS = 3
POLL = 6  # seconds, for each thread
# Seconds before each new try: about a day in all.
RETRIES = (15, 60, 300, 1_800, 7_200, 21_600, 57_600)
PROGRESS = ("cursor", "unfinished", "due", "told_of_move", "failures", "problem", "stopped")

_stopping = threading.Event()


def start() -> None:
    for number in range(THREADS if settings.NOTICES else 0):
        threading.Thread(target=_work, args=[number], name="notices", daemon=True).start()


def stop() -> None:
    _stopping.set()


def deliver_next() -> bool:
    """Returns whether any receiver was due."""
    now = timezone.now()
    behind = Exists(Entry.objects.filter(campaign=OuterRef("campaign"), seq__gt=OuterRef("cursor")))
    due = Receiver.objects.filter(behind | Q(unfinished=True), due__lte=now, stopped=False)
    pk = due.order_by("due").values_list("pk", flat=True).first()
    if pk and (receiver := leases.take(pk)):
        _deliver(receiver)
    return pk is not None


def note_failure(receiver: Receiver, failure: Failure) -> None:
    """Put off the next try, or give up."""
    receiver.problem, receiver.failures = str(failure), receiver.failures + 1
    receiver.stopped = failure.gone or receiver.failures > len(RETRIES)
    backoff = RETRIES[min(receiver.failures, len(RETRIES)) - 1]
    wait = min(failure.wait, RETRIES[-1]) if failure.wait > 0 else backoff
    receiver.due = timezone.now() + timedelta(seconds=wait)
    if failure.gone:
        gone = {"address": "", "stopped": True, "failures": receiver.failures, "problem": receiver.problem}
        Receiver.objects.filter(pk=receiver.pk).update(**gone)


def resume(receiver: Receiver) -> None:
    """Forget its failures, and try again as soon as a worker that may hold it has had its time."""
    row, now = Receiver.objects.filter(pk=receiver.pk).exclude(address=""), timezone.now()
    row.filter(stopped=True).update(due=now)
    row.update(stopped=False, failures=0, problem="", due=Least("due", Value(now + leases.LEASE)))


def _deliver(receiver: Receiver) -> None:
    leased = Receiver.objects.filter(pk=receiver.pk, due=receiver.due)
    try:
        receiver.due = (push if receiver.holder else discord).deliver(receiver)
    except Failure as failure:
        receiver.unfinished = True
        note_failure(receiver, failure)
    except leases.LeaseLost:
        return
    except Error:
        raise
    except Exception:
        logger.exception("A notice could not be made.")
        note_failure(receiver, Failure("Something went wrong on this server. Its log says what."))
    else:
        receiver.failures, receiver.problem = 0, ""
    # Not if a GM's test has meanwhile found that the address is gone.
    leased.exclude(address="").update(**{field: getattr(receiver, field) for field in PROGRESS})


def _work(number: int) -> None:
    _stopping.wait(POLL * number / THREADS)
    while not _stopping.wait(POLL):
        # Play reports a database that is away, and a lease runs out by itself.
        with suppress(Error):
            while deliver_next() and not _stopping.is_set():
                pass
        if connection.vendor != "sqlite":
            connection.close()  # back to the pool
