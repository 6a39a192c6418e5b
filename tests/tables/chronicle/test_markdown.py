import re
from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from rules.core.text import one_line
from rules.shared.seating.campaign import RenameCampaign
from tables.chronicle.markdown import DISCORD_MESSAGE, for_discord, messages, plain
from tests.tables.readers import Reader, play_until
from tests.tables.stored import Stored

MARKS = st.sampled_from([*"\\`*_~|[]()<>#$=%^&:-+.!@1a \n", "&amp;", "12.", "---", "http://a.b", "<b>"])
render = MarkdownIt("commonmark").enable(["strikethrough", "table"]).render


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(MARKS, min_size=1, max_size=12).map("".join).filter(str.strip))
def test_any_text_reads_back_as_itself(text):
    html = render(plain(text))
    assert html.count("<") == 2
    assert unescape(html).replace("\N{ZERO WIDTH SPACE}", "") == f"<p>{one_line(text)}</p>\n"


@pytest.mark.parametrize(
    "live", ["@everyone", "@here", "<@123>", "<#123>", "||x||", "[[Note]]", "==x==", "%%x%%", ":eyes:", " #tag"]
)
def test_what_discord_or_obsidian_would_act_on_is_broken(live):
    assert not re.search(r"(?<!\\)" + re.escape(live), for_discord(plain(f"say {live} now")))


@pytest.mark.parametrize("text", ["At 3:15, it was 50% off: a half-price hit & run.", "No. 9 + 1 = C#, e.g. (this)!"])
def test_ordinary_punctuation_is_not_escaped(text):
    assert for_discord(plain(text)) == text


@pytest.mark.parametrize(
    "text", ["short", "a line\n" * 900, "word " * 900, "x" * 4001, "🌙" * 1500, "\\*" * 1500 + "a"]
)
def test_each_part_fits_a_discord_message_and_none_is_lost(text):
    parts = messages(text)
    assert all(0 < len(part.encode("utf-16-le")) <= 2 * DISCORD_MESSAGE for part in parts)
    assert "".join("".join(parts).split()) == "".join(text.split())


def test_a_recap_downloads_as_headings_and_paragraphs():
    reader = Reader(play_until(Stored(), 2).campaign, 2)
    text = reader.html("nights/1.md")
    assert text.startswith("# Gail’s Nightcrawl, night 1\n\n")
    assert "\n\n## Early in the shift\n\n" in text
    assert "\n\n## What changed\n\n- **" in text
    assert text in unescape(reader.html("nights/1/"))


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ('../"a"; b\\c.exe', 'attachment; filename="a-bcexe-night-1.md"'),
        ("🌙", 'attachment; filename="nightcrawl-night-1.md"'),
        ("CON", 'attachment; filename="con-night-1.md"'),
        ("\N{RIGHT-TO-LEFT OVERRIDE}夜", "attachment; filename*=utf-8''%E5%A4%9C-night-1.md"),
    ],
)
def test_a_download_has_a_safe_name_whatever_the_campaign_is_called(name, header):
    stored = Stored()
    stored.move(1, RenameCampaign(name))
    assert Reader(stored.campaign, 1).get("nights/1.md")["Content-Disposition"] == header
