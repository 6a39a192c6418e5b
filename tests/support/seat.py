"""A scripted seat: one browser's cookies, pages and socket against a real server."""

import json
import re
from html import unescape
from secrets import token_hex
from urllib.parse import urlencode, urlsplit

import httpx
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support.page import Page, entries_in

PATIENCE = 60


def field_value(html, field_id):
    return unescape(re.search(rf'<input[^>]* (?:id|name)="{field_id}"[^>]* value="([^"]*)"', html)[1])


def read_push(frame):
    header, _, content = frame.partition("\n")
    return json.loads(header) | {"content": content}


def whole_page(http, response):
    """The table's page, once its reader has scrolled to the top of its log."""
    page = Page(response.raise_for_status().text)
    after, seq = int(re.search(r'data-after="(\d+)"', response.text)[1]), page.seq
    while after > max(seq - page.window, 0):
        run = http.get(response.url.join(f"earlier/?up_to={after}")).raise_for_status().json()
        after, seq = run["after"], run["seq"]
        page.entries = entries_in(run["entries"]) + page.entries
    return page


class Seat:
    def __init__(self, url):
        self.url = url
        self.http = httpx.Client(follow_redirects=True, timeout=PATIENCE, trust_env=False, verify=False)
        self.path = None  # of its table
        self.page = None
        self.socket = None
        self.frames = []  # every frame received, as it came
        self.answers = {}

    @classmethod
    def start(cls, url, name="Gail", game="nightcrawl"):
        seat = cls(url)
        return seat.sit(seat.post("/", game=game, name=name))

    @classmethod
    def join(cls, link, name, url=None, watch=False):
        """With `url`, through another worker than the link's."""
        parts = urlsplit(link)
        seat = cls(url or f"{parts.scheme}://{parts.netloc}")
        hidden = re.findall(r'<input type="hidden" name="([^"]+)" value="([^"]*)"', seat.get(parts.path).text)
        form = {name: unescape(value) for name, value in hidden} | ({"watch": "on"} if watch else {})
        return seat.sit(seat.post(parts.path, name=name, **form))

    def get(self, path, **options):
        return self.http.get(self.url + path, **options)

    def post(self, path, files=None, **fields):
        token = field_value(self.get("/login/").text, "csrfmiddlewaretoken")
        fields["csrfmiddlewaretoken"] = token
        return self.http.post(self.url + path, data=fields, files=files, headers={"Origin": self.url})

    def sit(self, response):
        assert response.url.path.startswith("/t/") and response.is_success, response.text
        self.path, self.page = response.url.path, whole_page(self.http, response)
        return self.connect()

    def load(self):
        """A fresh page, beside the one that the socket keeps."""
        return whole_page(self.http, self.get(self.path))

    def reload(self):
        self.page = self.load()
        return self.connect()

    @property
    def invite(self):
        return field_value(self.page.html("invitation"), "invite")

    @property
    def cookie(self):
        return "; ".join(f"{cookie.name}={cookie.value}" for cookie in self.http.cookies.jar)

    @property
    def socket_url(self):
        query = {"seq": self.page.seq, "stamp": self.page.stamp, "v": self.page.version}
        return f"ws{self.url[4:]}{self.path}socket?{urlencode(query)}"

    def open_socket(self, **options):
        self.disconnect()
        options = {"origin": self.url, "open_timeout": PATIENCE, "max_size": None, "max_queue": None} | options
        headers = {"Cookie": self.cookie}
        self.socket = connect(self.socket_url, additional_headers=headers, proxy=None, **options).__enter__()

    def connect(self, **options):
        """Open the socket and catch up."""
        self.open_socket(**options)
        self.receive()
        return self

    def disconnect(self):
        if self.socket:
            self.socket.close()
        self.socket = None

    def close(self):
        self.disconnect()
        self.http.close()

    def receive(self, timeout=PATIENCE):
        frame = self.socket.recv(timeout)
        self.frames.append(frame)
        push = read_push(frame)
        self.page.apply(push)
        if answer := push.get("answer"):
            self.answers[answer["id"]] = answer["refusal"]
        return push

    def until(self, condition):
        """Receive frames until it holds. Heartbeats keep coming, so their number is the limit."""
        idle = 0
        while not condition():
            idle = 0 if self.receive()["content"] else idle + 1
            assert idle < 5, "The frame that was waited for never came."
        return self

    def reach(self, seq):
        return self.until(lambda: self.page.seq >= seq)

    def send(self, move, id=None):
        id = id or token_hex(16)
        self.answers.pop(id, None)
        self.socket.send(json.dumps({"id": id, "move": move}))
        return id

    def answer(self, id):
        """The refusal, or "" for a move that was saved."""
        return self.until(lambda: id in self.answers).answers[id]

    def attempt(self, move, id=None):
        return self.answer(self.send(move, id))

    def play(self, move, **fields):
        refusal = self.attempt((move if isinstance(move, dict) else {"move": move}) | fields)
        assert not refusal, refusal

    def say(self, text):
        self.play("say", text=text)

    def open_drawer(self, key):
        self.socket.send(json.dumps({"open": key}))
        seen = len(self.frames)
        self.until(lambda: any('id="slot-drawer"' in frame for frame in self.frames[seen:]))
        return self.page.moves("drawer")

    def unfold(self, keys=None):
        """The moves under "Your move", with these folded offers open or else all."""
        keys = self.page.folded if keys is None else keys
        self.socket.send(json.dumps({"unfolded": keys}))
        self.answer(self.send({"move": "no such move"}))  # The forms come no later than its refusal.
        return self.page.moves("extras")

    def closed_with(self):
        """The code with which the server closes the socket."""
        try:
            self.until(lambda: False)
        except ConnectionClosed as closed:
            return closed.rcvd and closed.rcvd.code


def settle(*seats):
    """Bring every seat up to the newest move that any has seen."""
    seq = max(seat.page.seq for seat in seats)
    for seat in seats:
        seat.reach(seq)


def press_first_buttons(seats, moves):
    """Go round the table, each pressing the first button in "Your move", until so many moves are made."""
    made = 0
    while made < moves:
        before = made
        for seat in seats:
            settle(*seats)
            if made < moves and (offered := seat.page.moves()):
                seat.play(offered[0])
                made += 1
        assert made > before, "Nobody has a move."
    settle(*seats)


def take_up_dice(player, seats):
    """In Nightbeasts, play on until this player has stakes and has not rolled. The GM is the first seat."""
    while [move["move"] for move in player.page.moves()[:1]] != ["set_stakes"]:
        press_first_buttons([player if player.page.moves() else seats[0]], 1)
        settle(*seats)
    player.play(player.page.moves()[0])
    settle(*seats)
