"""Discord's webhook API: reading a pasted address, and posting, editing and deleting messages."""

import re
from collections.abc import Collection
from urllib.parse import parse_qs

import httpx

from rules.core.refusal import found, require
from tables.notices import outbound
from tables.notices.outbound import Failure

HOSTS = tuple(f"{site}{domain}" for site in ("", "ptb.", "canary.") for domain in ("discord.com", "discordapp.com"))
UNKNOWN_MESSAGE = 10_008
# Refusals that any text would get: an archived or locked thread, and a forum with no thread named.
WRONG_CHANNEL = (50_083, 160_005, 220_001)
SUPPRESS_EMBEDS = 1 << 2

_PASTED = re.compile(
    r"(https?://[^/\s]+)/api(?:/v\d+)?/webhooks/(\d{1,20})/([\w-]{1,200})/?(?:\?([\w=&]*))?", re.I | re.A
)


def read_address(pasted: str) -> str:
    wrong = "That is not a Discord webhook. In the channel’s settings, choose Integrations, Webhooks, Copy Webhook URL."
    site, id, token, query = found(_PASTED.fullmatch(pasted.strip().strip("<>\"'")), wrong).groups("")
    thread = "".join(f"?thread_id={thread}" for thread in parse_qs(query).get("thread_id", [])[:1])
    address = f"{site}/api/v10/webhooks/{id}/{token}{thread}"
    require(outbound.allowed(address, HOSTS), wrong)
    return address


def post(address: str, text: str, pings: Collection[str] = ()) -> str:
    """Returns the message's id. Without `wait`, Discord would not report a message that it failed to save."""
    url = httpx.URL(address).copy_merge_params({"wait": "true"})
    response = outbound.request(
        "POST", str(url), HOSTS, "Discord", json=_body(text, pings) | {"flags": SUPPRESS_EMBEDS}
    )
    id = str(outbound.json_object(response).get("id"))
    if not id.isdigit():
        raise Failure("Discord’s answer could not be read.")
    return id


def revise(address: str, message: str, text: str) -> None:
    """Edit a message, or with no text delete it. One that a moderator has deleted stays so."""
    url = httpx.URL(address)
    url = url.copy_with(path=f"{url.path}/messages/{message}")
    try:
        outbound.request("PATCH" if text else "DELETE", str(url), HOSTS, "Discord", json=_body(text) if text else None)
    except Failure as failure:
        if failure.code != UNKNOWN_MESSAGE:
            raise


def _body(text: str, pings: Collection[str] = ()) -> dict[str, object]:
    """Discord acts on every mention in a text, edited ones too, unless it is told which are meant."""
    return {"content": text, "allowed_mentions": {"parse": [], "users": list(pings)}}
