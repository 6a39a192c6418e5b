import pytest
from markdown_it import MarkdownIt

from rules.core.story import InlineRoll, Line, Voice, Writing
from tables.prose import as_html, as_markdown, as_text

LINK = '<a href="{0}" target="_blank" rel="noreferrer nofollow">{0}</a>'
MARKUP = [
    "<script>alert(1)</script> &amp; <b>",
    "![x](javascript:alert(1)) [y](z) [[Wiki]]",
    "# One\n- two\n1. three\n> four\n---\n`five` 2 * 3 snake_case ¯\\_/¯",
]


@pytest.mark.parametrize(
    ("typed", "html"),
    [
        ("*a* **b**\nc\n\n\n  d", '<em>a</em> <strong>b</strong><br>c</p><p dir="auto">d'),
        ("See https://x.test/a_b_(c).", f"See {LINK.format('https://x.test/a_b_(c)')}."),
        ("(*https://x.test*)", f"(<em>{LINK.format('https://x.test')}</em>)"),
        ('https://x.test/"onclick="', f"{LINK.format('https://x.test/')}&#34;onclick=&#34;"),
        ("[[1d6]] <img src=x>", "[[1d6]] &lt;img src=x&gt;"),
    ],
)
def test_prose_has_paragraphs_breaks_emphasis_and_links(typed, html):
    assert as_html(typed) == f'<p dir="auto">{html}</p>'


@pytest.mark.parametrize("typed", MARKUP)
def test_other_markup_stays_text_in_markdown(typed):
    opening, inline, _ = MarkdownIt().parse(as_markdown(typed))
    assert opening.type == "paragraph_open"
    assert "".join({"text": token.content, "hardbreak": "\n"}[token.type] for token in inline.children) == typed
    assert as_text(typed) == typed


def test_emphasis_has_a_limit():
    assert as_html("*a* " * 100).count("<em>") == 100
    assert "<em>" not in as_html("*a* " * 101)


def test_markdown_has_no_needless_escapes():
    assert as_markdown("At 3:15 (late), it's 4.5 - fine! *Go*.") == "At 3:15 (late), it's 4.5 - fine! *Go*."


@pytest.mark.parametrize(("typed", "text"), [("*[[1d6]]* [[1d6]]", "[1d6: 4] [[1d6]]"), ("gone", "gone [1d6: 4]")])
def test_each_roll_is_shown_once(typed, text):
    assert as_text(Line(typed, writing=Writing(Voice.TALK, rolls=(InlineRoll("1d6", (), 4, "4"),)))) == text
