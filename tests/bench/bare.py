"""The least page that the browser's measures can take, to show what is Chromium's own: one button and one socket."""

from contextlib import asynccontextmanager
from itertools import count

from websockets.asyncio.server import broadcast, serve

PAGE = """<!doctype html>
<script>
const socket = new WebSocket(`ws://${location.host}/socket`);
socket.onmessage = ({ data }) => {
  document.querySelector("p").textContent = data;
  document.body.dataset.connection = "online";
  document.dispatchEvent(new CustomEvent("table:push", { detail: { seq: Number(data) } }));
};
</script>
<link rel="icon" href="data:,">
<p></p><div id="your-move"><button onclick="socket.send('')">Move</button></div>
"""


def _page(connection, request):
    if request.path == "/socket":
        return None
    response = connection.respond(200, PAGE)
    del response.headers["Content-Type"]
    response.headers["Content-Type"] = "text/html; charset=utf-8"
    return response


@asynccontextmanager
async def bare_page():
    """Its address. Each press pushes the next number, from 1, to every open page."""
    seqs = count(1)

    async def seat(socket):
        await socket.send("0")
        async for _ in socket:
            broadcast(server.connections, str(next(seqs)))

    async with serve(seat, "127.0.0.1", 0, process_request=_page, compression=None) as server:
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
