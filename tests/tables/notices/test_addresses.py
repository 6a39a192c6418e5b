"""Only the check is tried here. Nothing connects."""

import pytest

from rules.core.refusal import Refusal
from tables.notices import outbound, push, webhook

HOOK = "/api/webhooks/1234/aB-c_9"


@pytest.mark.parametrize(
    "host", ["fcm.googleapis.com", "web.push.apple.com", "db5p.notify.windows.com", "FCM.googleapis.com:443"]
)
def test_the_push_services_own_hosts_are_allowed(host):
    assert outbound.allowed(f"https://{host}/send/abc", push.HOSTS)


@pytest.mark.parametrize(
    "address",
    [
        "",
        "http://fcm.googleapis.com/a",
        "https://fcm.googleapis.com:8443/a",
        "https://fcm.googleapis.com.example/a",
        "https://fcm.googleapis.com@push.example/a",
        "https://user@fcm.googleapis.com/a",
        "https://push.example/.push.apple.com",
        "https://push.example#.push.apple.com",
        "https://push.example\\.push.apple.com/a",
        "https://push.example%2f.push.apple.com/a",
        "https://notpush.apple.com/a",
        "https://127.0.0.1/a",
        "http://127.0.0.1:8000/a",
        "https://[::1]/a",
        "https://fcm.googleapis.com/\r\n",
        "https://discord.com/a",
    ],
)
def test_any_other_address_is_refused(address):
    assert not outbound.allowed(address, push.HOSTS)


@pytest.mark.parametrize(
    ("pasted", "thread"),
    [
        (f" https://discord.com{HOOK}\n", ""),
        (f"<https://discord.com{HOOK}/>", ""),
        ("https://discord.com/api/v9/webhooks/1234/aB-c_9?wait=false&thread_id=77", "?thread_id=77"),
    ],
)
def test_a_webhook_is_read_as_people_paste_it(pasted, thread):
    assert webhook.read_address(pasted) == f"https://discord.com/api/v10/webhooks/1234/aB-c_9{thread}"


@pytest.mark.parametrize(
    "pasted",
    [
        f"http://discord.com{HOOK}",
        f"https://discord.example{HOOK}",
        "https://discord.com/channels/1/2",
        f"https://discord.com{HOOK}/../x",
    ],
)
def test_anything_else_is_not_a_webhook(pasted):
    with pytest.raises(Refusal, match="Copy Webhook URL"):
        webhook.read_address(pasted)
