"""Campaigns of so many nights, played and imported once and then found again.

It runs as a process of its own, under the server's settings, and prints the bookings as JSON.
"""

import sys
from pathlib import Path
from zlib import crc32

from msgspec import json

from config.cli.startup import with_database
from rules.registry import GAMES
from tests.bench.seeding import NAMES, addresses, cookies
from tests.bench.table import Booking

INTO_THE_NIGHT = 25  # entries


def _played(game, nights, seed):
    from tests.bench.storied import storied

    def enough(player):
        return len(player.nights) > INTO_THE_NIGHT and player.nights[-INTO_THE_NIGHT] >= nights

    return storied(GAMES[game], NAMES, seed, enough)


def _campaign(folder, game, nights, seed):
    from tables.campaigns.models import Campaign
    from tables.transfers import campaign_file, importing

    file = folder / f"{game}-{nights}.json"
    kept = Campaign.objects.filter(slug=(slug := f"{crc32(file.stem.encode()):012x}"))
    if not kept.exists():
        if not file.exists():
            file.write_bytes(_played(game, nights, seed))
        with file.open("rb") as source:
            imported = importing.restore(campaign_file.read(source)).campaign
        Campaign.objects.filter(pk=imported.pk).update(slug=slug)
    return kept.get()


@with_database
def main(folder):
    campaigns = [_campaign(folder, *wanted) for wanted in json.decode(sys.stdin.read())]
    bookings = [Booking(one.slug, one.game, one.entries.count(), cookies(one), addresses(one)) for one in campaigns]
    print(json.encode(bookings).decode())


if __name__ == "__main__":
    main(sys.argv[1], folder=Path(sys.argv[2]))
