"""Browsers that write in a stored campaign's World."""

from django.contrib.messages import get_messages
from django.utils import timezone

from rules.engine.record import Record
from tables.campaigns import access
from tables.play.log import commit
from tables.world import editing
from tables.world.models import Page
from tables.world.viewer import Viewer
from tests.tables.readers import Reader


def write_page(campaign, name, text="", secret="", kind="note", **settings):
    """As the first GM."""
    viewer = Viewer(campaign, access.reader(campaign.seats.get(number=1)))
    with editing.changing(campaign):
        return editing.create(viewer, Page(kind=kind, **settings), editing.Words(name, text, secret))


def happen(stored, *events, seat=2):
    """Commit these events as an entry, whether or not a command could make them."""
    head = stored.load()
    record = Record(head.seq + 1, seat, events)
    commit.save([commit.drafted(head, head.after([record]), record, f"test {record.seq}", timezone.now())])


class Writer(Reader):
    def __init__(self, campaign, seat):
        super().__init__(campaign, seat)
        self.campaign, self.history, self.home = campaign, self.home, f"{self.table}world/"

    def post(self, path, **fields):
        return self.client.post(self.home + path, fields)

    def make(self, name, kind="person", **fields):
        response = self.post("new/", name=name, kind=kind, **fields)
        assert response.status_code == 302, response.content.decode()
        return self.campaign.pages.get(key=response.url.split("/")[-2])

    def edit(self, page, **typed):
        """Begins from the page as it was when it was last read."""
        was = {"name": page.name, "text": page.text, "secret": page.secret}
        shared = {} if page.locked else {"shared": "on"}
        return self.post(f"{page.key}/edit/", **was | {f"{k}_base": v for k, v in was.items()} | shared | typed)

    def do(self, page, action, **fields):
        """What it was refused with, if it was."""
        response = self.post(f"{page.key}/do/", do=action, **fields)
        if response.status_code != 302:
            return response.status_code
        self.client.cookies.pop("messages", None)
        said = " ".join(map(str, get_messages(response.wsgi_request)))
        self.get(response.url)
        return said

    def page(self, page, part="", **query):
        return self.text(f"{page.key}/{part}", **query)
