"""A GM who sets a portrait over and over, and chooses it again whenever the page gives no answer."""

import threading
import time
from contextlib import suppress
from io import BytesIO

import httpx
from PIL import Image

from tests.support.seat import field_value

PATIENCE = 15  # seconds
TRIES = 200


class Uploader:
    """Each picture is a pixel wider than the last, which tells them apart after any conversion."""

    def __init__(self, seat):
        self.seat, self.page = seat, f"{seat.url}{seat.path}history/characters/1/"
        self.sent = self.saved = 0
        self.width = None  # of the last that was answered as saved
        self.failure = self._thread = None

    @property
    def busy(self):
        return self._thread is not None and self._thread.is_alive()

    def begin(self):
        if not self.busy:
            self._thread = threading.Thread(target=self._upload, daemon=True)
            self._thread.start()

    def shown(self):
        """The width of the portrait as it is served."""
        with self._browser() as http:
            picture = Image.open(BytesIO(http.get(f"{self.page}large.webp").raise_for_status().content))
        picture.load()
        return picture.width

    def _upload(self):
        for _ in range(TRIES):
            with suppress(httpx.HTTPError), self._browser() as http:
                if self._try(http):
                    return
            time.sleep(0.5)
        self.failure = AssertionError("an upload was never taken")

    def _try(self, http):
        form = http.get(self.page)
        if form.status_code == 404:  # There is no character yet.
            return True
        token = field_value(form.raise_for_status().text, "csrfmiddlewaretoken")
        self.sent += 1
        Image.new("RGB", (width := 200 + self.sent, 200), "teal").save(picture := BytesIO(), "PNG")
        fields, files = {"csrfmiddlewaretoken": token}, {"picture": ("me.png", picture.getvalue())}
        answer = http.post(f"{self.page}picture/", data=fields, files=files, headers={"Origin": self.seat.url})
        # A refusal is a redirect too, and brings a message.
        if answer.status_code != 302 or any("messages" in name for name in answer.cookies):
            return False
        self.saved, self.width = self.saved + 1, width
        return True

    def _browser(self):
        return httpx.Client(cookies=dict(self.seat.http.cookies), timeout=PATIENCE, trust_env=False, verify=False)
