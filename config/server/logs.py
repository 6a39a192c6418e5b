"""Log lines that are safe to paste into a bug report."""

import logging
import re

SECRETS = (
    # The token in an invitation, seat or chronicle link. Files of the chronicle app keep their names.
    re.compile(r"(/(?:join|seat|chronicle)/)(?!<|[\w/]+\.(?:py|html)\b)[^\s/\"']+", re.IGNORECASE),
    # A Discord webhook's token.
    re.compile(r"(/webhooks/\d+/)[\w-]+"),
    # A query string, which can hold such a link to return to.
    re.compile(r"(/\?)[^\s\"']+"),
    # The password in a database or Redis URL.
    re.compile(r"(://[^\s:/@]*:)\S+(?=@)"),
)


class RedactingFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s[%(process)d] %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        for secret in SECRETS:
            text = secret.sub(r"\1***", text)
        return text
