"""Values that break careless programs."""

from html.parser import HTMLParser

# None may ever reach a page as markup, or be evaluated.
TEXTS = (
    "<script>zq()</script><img src=x onerror=zq>",
    "\"' zq=\"1\" zq='1' </textarea></option></li></hx-partial><zq>",
    "{{ 1337*3 }} {% zq %} ${zq} %(zq)s {0.zq}",
    "zq\x00nul\x1b[0m\r\nnext",
    "zq \ud800 half",
    "[zq](javascript:zq()) ![zq](x) <zq> `<zq>`",
    "zq & Зоя 🦇 \u202eשלום\u2028",
    "zq'); DROP TABLE play_entry; -- \\ %_",
    "\u200b\u0301",
    "",
)
WRONG = (
    None,
    True,
    -1,
    0,
    2**31,
    2**63,
    -(10**30),
    1.5,
    1e308,
    "NaN",
    "٣",
    [],
    [[]],
    [None],
    ["zq"],
    [2**63],
    {"zq": 1},
)


OUR_SCRIPTS = {"src", "data-address"}


class _Markup(HTMLParser):
    def handle_starttag(self, tag, attributes):
        values = dict(attributes)
        injected = (
            "zq" in (tag, *values) or "onerror" in values or (tag == "script" and not OUR_SCRIPTS & values.keys())
        )
        fetched = values.get("src") == "x" or values.get("href", "").startswith("javascript:")
        assert not injected and not fetched, self.get_starttag_text()


def assert_only_text(html):
    assert "4011 {" not in html
    _Markup().feed(html)
