"""`smallhours` with loaded dice. Worker processes import this module too, so theirs are loaded as well."""

import os
from datetime import timedelta
from pathlib import Path

from django.conf import global_settings
from django.core.signals import request_started

from config.cli import main
from tables.play.log import chance
from tests.support.dice import LoadedDice

chance.source = LoadedDice(Path(os.environ["LOADED_DICE"]))
global_settings.NOTICE_STAND_INS = os.environ.get("STAND_INS", "").split()


def hurry_notices(**_):
    """Shorter waits and more tries, so that a run of many faults ends. The outbox cannot be imported sooner."""
    from tables.notices import discord, leases, outbox

    outbox.POLL, leases.LEASE, outbox.RETRIES = 1, timedelta(seconds=20), (1,) * 100
    discord.BETWEEN_REQUESTS = timedelta(seconds=0.1)


if os.environ.get("HURRY_NOTICES"):
    request_started.connect(hurry_notices)

if __name__ == "__main__":
    main(prog_name="smallhours")
