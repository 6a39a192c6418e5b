"""Browsers at a stored campaign, and its files."""

import json
import re
from html import unescape
from io import BytesIO

from django.test import Client

from tables.chronicle.models import SharedLink
from tables.transfers import campaign_file, exporting, importing


class Reader:
    """Holds a seat, or with none, the shared link."""

    def __init__(self, campaign, seat=None):
        self.client = Client()
        self.table = f"/t/{campaign.slug}/"
        if seat:
            self.client.post(f"/seat/{campaign.seats.get(number=seat).key}/")
            self.home = f"{self.table}history/"
        else:
            self.home = f"/chronicle/{SharedLink.objects.get_or_create(campaign=campaign)[0].token}/"

    def get(self, path="", **query):
        return self.client.get(path if path.startswith("/") else self.home + path, query or None)

    def html(self, path="", **query):
        response = self.get(path, **query)
        assert response.status_code == 200, path
        return response.content.decode()

    def text(self, path="", **query):
        return words(self.html(path, **query))

    def pages(self, path, **query):
        """A page, and each that its "earlier" link leads to."""
        while path:
            html = self.html(path, **query)
            yield html
            earlier = re.search(r'href="([^"]*)" rel="next"', html)
            path, query = earlier and unescape(earlier[1]).partition("#")[0], {}


def words(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html.replace("<mark>", "").replace("</mark>", ""))).split())


def listed(html):
    """The entries on a page of the log."""
    return [int(seq) for seq in re.findall(r'<li id="e(\d+)"', html)]


def every_page(campaign):
    characters = [f"characters/{number}/" for number in campaign.characters.values_list("number", flat=True)]
    books = [f"book/?character={number}" for number in campaign.characters.values_list("number", flat=True)]
    nights = [f"nights/{night}{ending}" for night in range(1, campaign.night + 1) for ending in ("/", ".md")]
    return [
        "",
        "web/",
        "log/",
        "log/?around=9",
        "book/",
        *books,
        *characters,
        *(f"{page}sheet/" for page in characters),
        *nights,
    ]


def exported(campaign, gm=None):
    campaign.refresh_from_db()
    return b"".join(exporting.export(campaign, gm))


def imported(file):
    data = file if isinstance(file, bytes) else json.dumps(file).encode()
    return importing.restore(campaign_file.read(BytesIO(data))).campaign


def play_until(stored, night):
    while stored.game.phases(stored.state).night < night:
        stored.press(1)
    stored.campaign.refresh_from_db()
    return stored
