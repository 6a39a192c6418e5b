"""The server's part in `static/js/page-drafts.js`, which keeps what is typed in a form until it is saved."""

import re

from django.http import HttpRequest


def confirming_draft(request: HttpRequest, address: str) -> str:
    """The same address, telling the page there that this form's draft is saved."""
    if not (draft := re.sub("[^a-z0-9]", "", request.POST.get("draft", "")[:20])):
        return address
    page, _, anchor = address.partition("#")
    return f"{page}#saved-{draft}" + (f"-{anchor}" if anchor else "")
