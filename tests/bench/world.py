"""What a large World costs, in CPU time and bytes, on SQLite: `python -m tests.bench.world`."""

import os
import time
from random import Random
from statistics import median

import django
from django.core.management import call_command
from django.test.utils import setup_test_environment

PAGES, REPEATS, MOVES = 5_000, 9, 200


def milliseconds(work):
    start = time.process_time()
    result = work()
    return 1000 * (time.process_time() - start), result


def pages():
    """Each has about a kilobyte of words, and mentions two others. A third are hidden."""
    from tables.world.models import PageKind
    from tables.world.packs.pack_file import PackedPage

    random = Random(0)
    words = ["".join(random.choices("aeioubcdklmnrst", k=random.randint(2, 8))) for _ in range(3_000)]
    names = [f"{random.choice(words).title()} {number}" for number in range(PAGES)]

    def part(length):
        return f"{' '.join(random.choices(words, k=length))} @[{random.choice(names)}]"

    return [
        PackedPage(random.choice(list(PageKind)), name, part(110), part(50), random.random() < 1 / 3) for name in names
    ]


def measure():
    from rules.shared.writing.talk import Say
    from tables.campaigns import access
    from tables.world.packs import pack_file, packing
    from tables.world.viewer import Viewer
    from tests.tables.stored import Stored
    from tests.tables.writers import Writer

    empty, full = Stored("nightbeasts"), Stored("nightbeasts")
    viewer = Viewer(full.campaign, access.reader(full.campaign.seats.get(number=1)))
    packing.add(viewer, pack_file.Pack(pack_file.FORMAT, pack_file.VERSION, pages=pages()))
    key = full.campaign.pages.filter(hidden=False).latest("pk").key
    paths = {"list": "", "list, far down": "?skip=3000", "list one kind": "?kind=scene", "search": "?q=ab+ot"}
    paths |= {"open": f"{key}/", "backlinks": f"{key}/mentioned/", "suggest": "names/?q=a", "table": "on-table/"}
    for role, seat in (("GM", 1), ("player", 2)):
        writer = Writer(full.campaign, seat)
        for name, path in paths.items():
            runs = [milliseconds(lambda: writer.html(path)) for _ in range(REPEATS)]  # noqa: B023 - called at once
            print(f"{role:7}{name:16}{median(ms for ms, _ in runs):6.1f} ms{len(runs[0][1].encode()) / 1000:7.1f} kB")
    costs = {empty: [], full: []}
    for _ in range(MOVES):
        for stored, spent in costs.items():
            spent.append(milliseconds(lambda: stored.move(2, Say("Anyone there?")))[0])  # noqa: B023
    print(f"a message: {median(costs[empty]):.2f} ms in an empty World, {median(costs[full]):.2f} ms in this one")


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"  # which keeps its data in a throwaway folder
    django.setup()
    setup_test_environment()
    call_command("migrate", verbosity=0)
    measure()
