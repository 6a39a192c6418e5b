"""`smallhours` with its tables replaced: any message pushes one fixed frame to every socket on the same path."""

import sys
from collections import defaultdict

from config.cli import main

# About the mean size of a real push.
FRAME_BYTES = 2300
_CONTENT = (
    '<hx-partial id="slot-move"><div id="panel-floor" class="panel">'
    """<button name="move" value='{"move":"floor"}'></div></hx-partial>""".ljust(FRAME_BYTES)
)
_ANSWER = ',"answer":{"id":"","refusal":""}'

_sockets = defaultdict(list)
_seqs = defaultdict(int)


def push(seq, answer=""):
    return {"type": "websocket.send", "text": f'{{"seq":{seq}{answer}}}\n{_CONTENT}'}


async def fixed_frames(scope, receive, send):
    path = scope["path"]
    await receive()
    await send({"type": "websocket.accept"})
    await send(push(_seqs[path]))
    _sockets[path].append(send)
    while (await receive())["type"] == "websocket.receive":
        _seqs[path] += 1
        for each in _sockets[path]:
            await each(push(_seqs[path], _ANSWER if each is send else ""))
    _sockets[path].remove(send)


if __name__ == "__main__":
    serve = sys.modules["config.cli.serve"]
    run = serve.run

    def run_without_tables(*arguments):
        from tables.play.live import routing

        routing.application = fixed_frames
        run(*arguments)

    serve.run = run_without_tables
    main(prog_name="smallhours")
