import asyncio
import os
import threading
from io import BytesIO
from itertools import pairwise

import pytest
from django.core.exceptions import RequestAborted
from django.test import RequestFactory

from config.server import uploads

BODY = bytes(range(256)) * 40


@pytest.fixture
def disk(monkeypatch):
    """A function that returns the size of a file at each flush, and after each cut."""
    flushed, cut, ftruncate = [], [], os.ftruncate
    monkeypatch.setattr(uploads, "STEP", 1_000)
    monkeypatch.setattr(os, "fsync", lambda file: flushed.append(os.fstat(file).st_size))
    monkeypatch.setattr(os, "ftruncate", lambda file, size: (ftruncate(file, size), cut.append(size)))

    def sizes():
        for thread in threading.enumerate():
            if thread.name == "uploads":
                thread.join()
        return flushed, cut

    return sizes


def read_body(last):
    parts = [BODY[at : at + 200] for at in range(0, len(BODY), 200)]
    messages = [*({"type": "http.request", "body": part, "more_body": True} for part in parts), last]

    async def receive():
        return messages.pop(0)

    return asyncio.run(uploads.Handler().read_body(receive))


def test_a_large_body_is_whole_and_goes_to_the_disk_and_leaves_it_in_steps(disk):
    with read_body({"type": "http.request"}) as body:
        assert body.read() == BODY
    flushed, cut = disk()
    assert max(abs(one - other) for one, other in pairwise([0, *flushed, len(BODY), *cut, 0])) <= 1_200


def test_a_body_that_is_cut_off_is_freed(disk):
    with pytest.raises(RequestAborted):
        read_body({"type": "http.disconnect"})
    assert disk()[1]


@pytest.mark.parametrize("size", [1_000, len(BODY)])
def test_a_file_in_a_form_reaches_the_disk_only_if_it_is_large(disk, size):
    request = RequestFactory().post("/", {"file": BytesIO(BODY[:size])})
    assert (request.FILES["file"].size, request.FILES["file"].read()) == (size, BODY[:size])
    request.close()
    assert [bool(sizes) for sizes in disk()] == [size > 1_000] * 2
