import pytest
from msgspec import ValidationError

from rules.kit.content import ContentLine, parse_tables


def test_a_line_is_bare_text_or_has_a_weight():
    tables = parse_tables('[weather]\nlines = ["Fog", { text = "Rain", weight = 2 }]', ContentLine)
    assert tables["weather"].texts == ("Fog", "Rain", "Rain")


@pytest.mark.parametrize(
    ("line", "cause"), [('{ text = "Rain", wieght = 2 }', "wieght"), ('{ text = "Rain", weight = 0 }', ">= 1")]
)
def test_a_mistake_in_a_table_is_named(line, cause):
    with pytest.raises(ValidationError, match=cause):
        parse_tables(f"[weather]\nlines = [{line}]", ContentLine)
