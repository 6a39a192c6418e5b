"""The campaign, or one character's part in it, as a book."""

from collections.abc import Iterator
from functools import partial
from threading import Lock

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from tables.chronicle import captions, recaps
from tables.chronicle.reading import Reading, history_page, number, one_of
from tables.chronicle.recaps import Recap
from tables.limits.long_work import one_at_a_time, steps
from tables.pages import reporting
from tables.profiles.reading import public

VOLUME = 30  # nights: as much as a browser lays out and prints with ease
OPENING = 4  # nights that are sent at once. The page then fetches its whole volume.

# Whole volumes that are made together are ready no sooner, and crowd moves out of the interpreter.
QUEUE_SECONDS = 15
_binding = Lock()


@history_page
def book(request: HttpRequest, reading: Reading) -> HttpResponse:
    cast, which = recaps.cast(reading), number(request, "character")
    hero = None if which is None else one_of(cast, which)
    first, last = 1, reading.campaign.night
    if which is not None and (lived := [night for night in reading.index.life(which).nights if night <= last]):
        first, last = lived[0], min(lived[-1] + 1, last)
    volumes = [range(start, min(start + VOLUME, last + 1)) for start in range(first, last + 1, VOLUME)]
    volume = number(request, "volume") or 1
    if volume > len(volumes):
        raise Http404
    nights = volumes[volume - 1] if "whole" in request.GET else volumes[volume - 1][:OPENING]
    chapters, appearing = list[Recap](), set[int]()

    def retold() -> Iterator[Recap]:
        """One night is in memory at a time: every table would wait while a whole volume was searched for garbage."""
        for recap in steps(recaps.retold(reading, cast, nights, which)):
            if any(scene.paragraphs for scene in recap.scenes):
                chapters.append(Recap(recap.night, recap.began))
                appearing.update(recap.characters)
                yield recap

    def people() -> tuple[object, object]:
        """The characters of the nights retold so far, and their profiles."""
        rows = sorted((cast[number] for number in appearing if number in cast), key=lambda one: one is not hero)
        return rows, public(reading.campaign, appearing)

    page = partial(
        reading.page,
        request,
        "book",
        hero=hero,
        cast=cast,
        names={number: row.name for number, row in cast.items()},
        retold=retold(),
        people=people,
        players=reading.players(),
        captions=captions.read(reading, nights),
        chapters=chapters,
        volumes=volumes,
        volume=volume,
        rest=volumes[volume - 1][len(nights) :],
    )
    if len(nights) <= OPENING:
        return page()
    with reporting(request), one_at_a_time(_binding, QUEUE_SECONDS, "Other volumes are being made. Try again soon."):
        return page()
    return redirect(reading.link("book/", character=which, volume=volume))
