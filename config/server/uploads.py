"""Holds large uploads in temporary files that go to the disk, and leave it, a little at a time.

Left to itself the kernel writes out a whole file at once, and frees one at once. A move's commit waits behind either.
"""

import asyncio
import os
import time
from tempfile import SpooledTemporaryFile
from threading import Thread
from typing import Any

from django.core.exceptions import RequestAborted
from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler
from django.core.handlers.asgi import ASGIHandler

STEP = 2_500_000  # bytes; a smaller upload stays in memory
SECONDS_BETWEEN_STEPS = 0.01


class Spool(SpooledTemporaryFile[bytes]):
    def __init__(self) -> None:
        super().__init__(STEP)
        self._flushed = 0

    def write(self, data: Any) -> int:
        written = super().write(data)
        if self.tell() - self._flushed > STEP:
            self.flush()
            os.fsync(self.fileno())
            self._flushed = self.tell()
        return written

    def close(self) -> None:
        """Returns at once, since Django closes a request's body on the event loop."""
        if self._flushed and not self.closed:
            Thread(target=_free, args=[os.dup(self.fileno()), self._flushed], name="uploads", daemon=True).start()
        super().close()

    def __exit__(self, *_: object) -> None:
        self.close()


def _free(descriptor: int, size: int) -> None:
    try:
        for left in range(size, 0, -STEP):
            time.sleep(SECONDS_BETWEEN_STEPS)
            os.ftruncate(descriptor, left)
    finally:
        os.close(descriptor)


class Handler(ASGIHandler):
    async def read_body(self, receive: Any) -> Spool:
        """Django has no setting for the file that holds a request's body."""
        body, more = Spool(), True
        try:
            while more:
                message = await receive()
                if message["type"] == "http.disconnect":
                    raise RequestAborted
                chunk, more = message.get("body", b""), message.get("more_body", False)
                if body.tell() + len(chunk) > STEP:
                    await asyncio.to_thread(body.write, chunk)
                else:
                    body.write(chunk)
        except BaseException:
            body.close()
            raise
        body.seek(0)
        return body


class SpooledUploads(FileUploadHandler):
    """For each file that Django copies out of the body."""

    def new_file(self, *args: Any, **kwargs: Any) -> None:
        super().new_file(*args, **kwargs)
        self.file = Spool()

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        self.file.write(raw_data)

    def file_complete(self, file_size: int) -> "UploadedFile[bytes]":
        self.file.seek(0)
        return UploadedFile(self.file, self.file_name, self.content_type, file_size, self.charset)

    def upload_interrupted(self) -> None:
        if hasattr(self, "file"):
            self.file.close()
