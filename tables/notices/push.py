"""Web Push (RFC 8030, 8291 and 8292): one notice for whatever has happened to a seat that is away."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from urllib.parse import urlsplit

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode
from msgspec import json
from py_vapid import Vapid02

from rules.core.text import capitalised, listed
from rules.shared.together.waiting import waited_for
from tables.accounts.sessions import user_of
from tables.notices import attention, outbound
from tables.notices.models import Receiver
from tables.play.log import load
from tables.play.reading import present_until

HOSTS = (
    "fcm.googleapis.com",
    "android.googleapis.com",
    "jmt17.google.com",
    "updates.push.services.mozilla.com",
    "*.notify.windows.com",
    "*.push.apple.com",
)
REASONS = {
    "whisper": "a whisper for you",
    "mention": "a mention of you",
    "nudge": "a nudge",
    "evening": "news of the next evening",
    "claim": "someone asking to be let back in",
    "admission": "another device let into your seat",
}
AUTH_BYTES = 16
# Time for a burst to end, and for a page in use to say that it has seen it.
SETTLE = timedelta(seconds=30)
BETWEEN_NOTICES = timedelta(minutes=5)
TIME_TO_LIVE = timedelta(days=3)
SIGNATURE_LIFE = timedelta(hours=12)  # RFC 8292 allows 24, by the push service's clock


def public_key() -> str:
    key = _private_key().public_key()
    return urlsafe_base64_encode(key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint))


def can_subscribe(address: str, keys: dict[str, str]) -> bool:
    try:
        _encrypted(b"?", keys)
    except (KeyError, ValueError, http_ece.ECEException):
        return False
    return len(urlsafe_base64_decode(keys["auth"])) == AUTH_BYTES and outbound.allowed(address, HOSTS)


@contextmanager
def keeping_subscriptions(request: HttpRequest, user: int) -> Iterator[None]:
    """Signing in or changing a password replaces the session, whose end would end this user's notices here."""
    kept = list(Receiver.objects.filter(session=request.session.session_key, holder__user=user))
    yield
    if kept:
        request.session.save()
        for receiver in kept:
            receiver.session_id = request.session.session_key
        Receiver.objects.bulk_create(kept, ignore_conflicts=True)


def deliver(receiver: Receiver) -> datetime:
    """Send what is due, and return when to look again."""
    assert receiver.holder
    now, campaign, seat = timezone.now(), receiver.campaign, receiver.holder.seat
    if not user_of(receiver.session_id or ""):  # It has been signed out from another device.
        Receiver.objects.filter(pk=receiver.pk).delete()
        return now
    if until := present_until(seat):
        return until
    head = load.latest(campaign.pk, campaign.rules)
    records = attention.unseen(head, seat, max(receiver.cursor, seat.seen))
    if records and records[0].at > load.milliseconds(now - SETTLE):
        return now + SETTLE
    my_move = attention.has_news_of_move(seat, records, receiver.told_of_move)
    my_move = my_move and seat.number in waited_for(head.game, head.table)
    addressed = {address.how for address in attention.addresses(head, seat, records)}
    reasons = ["your move"] * my_move + [words for how, words in REASONS.items() if how in addressed]
    if reasons:
        # A lock screen shows this, so it quotes nothing and names no sender.
        notice = {
            "title": campaign.name,
            "body": f"{capitalised(listed(reasons))}.",
            "url": reverse("table", args=[campaign.slug]),
        }
        _send(receiver, json.encode(notice))
    receiver.cursor, receiver.unfinished = head.seq, False
    receiver.told_of_move = now if my_move else receiver.told_of_move
    return now + BETWEEN_NOTICES if reasons else now


def _send(receiver: Receiver, notice: bytes) -> None:
    service = urlsplit(receiver.address)
    claims = {
        "aud": f"{service.scheme}://{service.netloc}",
        "sub": f"https://{urlsplit(receiver.origin).hostname}",
        "exp": int((timezone.now() + SIGNATURE_LIFE).timestamp()),
    }
    headers = Vapid02(_private_key(), {"no-strict": True}).sign(claims) | {
        "Content-Encoding": "aes128gcm",
        "TTL": str(int(TIME_TO_LIVE.total_seconds())),
        # A notice that still waits for the phone is replaced. The service can read this, so it is no address.
        "Topic": salted_hmac("push topic", receiver.campaign.slug).hexdigest()[:32],
    }
    content = _encrypted(notice, receiver.keys)
    outbound.request("POST", receiver.address, HOSTS, "The push service", headers=headers, content=content)


def _encrypted(content: bytes, keys: dict[str, str]) -> bytes:
    dh, auth = (urlsafe_base64_decode(keys[name]) for name in ("p256dh", "auth"))
    return bytes(
        http_ece.encrypt(content, private_key=ec.generate_private_key(ec.SECP256R1()), dh=dh, auth_secret=auth)
    )


def _private_key() -> ec.EllipticCurvePrivateKey:
    """Derived from the secret key, so that every worker and every restored backup signs alike."""
    digest = salted_hmac("web push", "vapid", algorithm="sha256").digest()
    return ec.derive_private_key(int.from_bytes(digest[:31]) + 1, ec.SECP256R1())  # 31 bytes stay under the order
