"""Each browser downloads in its own way, and Safari's stops drawing while it waits for a page."""

import json
import threading
from contextlib import contextmanager, suppress

from tests.faults.wire import Wire
from tests.support.processes import PATIENCE

PACK = {"format": "smallhours-pack", "version": 1, "pages": [{"kind": "note", "name": "Fine"}]}


class SlowWire(Wire):
    """Keeps back each request that shows its progress, until it is let go."""

    def __init__(self, port):
        self.held, self.let_go = threading.Event(), threading.Event()
        super().__init__(port)

    def _pump(self, link, source, sink):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                if b"?progress=" in data.partition(b"\r\n")[0]:
                    self.held.set()
                    self.let_go.wait(PATIENCE)
                sink.sendall(data)
        link.cut()


@contextmanager
def bar_drawn(window, wire):
    wire.held.clear()
    wire.let_go.clear()
    yield
    assert wire.held.wait(PATIENCE)
    window.wait_drawn(window.run("return document.querySelector('.working:has(progress)')"))
    wire.let_go.set()


def test_a_bar_is_drawn_during_an_export_an_import_a_pack_and_a_deletion(window, server):
    with SlowWire(server.port) as wire:
        window.start_table(wire.url, "Slow")
        with bar_drawn(window, wire):
            window.click("Export campaign")
            assert window.online
        file = window.downloaded("slow*.json")
        window.until(lambda: not window.run("return document.querySelector('.working')"), "the bar to go")

        window.visit(wire.url)
        window.type("Campaign file", file)
        with bar_drawn(window, wire):
            window.click("Import")
        window.until(lambda: "The campaign is imported" in window.text, "the import")
        copy = window.driver.current_url.removesuffix("manage/")

        (pack := window.downloads.with_name("pack.json")).write_text(json.dumps(PACK))
        window.visit(f"{copy}world/packs/")
        window.type("Pack file", pack)
        with bar_drawn(window, wire):
            window.click("Add the pack")
        window.until(lambda: "The pack is added: 1 page" in window.text, "the pack")

        window.visit(f"{copy}delete/")
        with bar_drawn(window, wire):
            window.click("Delete it for good")
        window.until(lambda: "The campaign is deleted" in window.text, "the deletion")


def test_a_refused_export_says_why_and_leaves_no_file(window, start_server):
    server = start_server(env={"SMALLHOURS_LIMIT_SCALE": "0.01"})  # one export an hour
    window.start_table(server.url, "Refused")
    window.click("Export campaign")
    window.downloaded("refused*.json")
    window.until(lambda: not window.run("return document.querySelector('.working')"), "the bar to go")
    before = set(window.downloads.iterdir())
    window.click("Export campaign")
    window.until(lambda: "exports of this campaign" in window.text, "the refusal")
    assert set(window.downloads.iterdir()) == before and window.online
