import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.shared.writing import merging
from rules.shared.writing.merging import merge


@pytest.mark.parametrize(
    ("base", "saved", "typed", "merged"),
    [
        ("a b c", "a b c", "a c", "a c"),
        ("a b c", "A b c", "a b C", "A b C"),
        ("a b c", "A b c", "a B c", "A B c"),
        ("a b c", "a X c", "a Y c", "a X Y c"),
        ("a b c", "a X c", "a X c d", "a X c d"),
        ("a b c", "a b c X", "a b c Y", "a b c X Y"),
        ("a b c", "a c", "a Y c", "a Y c"),
        ("a b c", "a c", "a b c d", "a c d"),
        ("a b c", "", "a Y b c", "a Y b c"),
        ("", "X", "Y", "X Y"),
        ("a", "a W X", "a X Y", "a W X Y"),
    ],
)
def test_edits_of_different_lines_combine_and_rival_edits_are_both_kept(base, saved, typed, merged):
    assert merge(*(text.replace(" ", "\n") for text in (base, saved, typed))) == merged.replace(" ", "\n")


def texts(letters):
    return st.lists(st.sampled_from([*letters, ""]), max_size=8).map("\n".join)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(texts("abcd"), texts("abcdWX"), texts("abcdYZ"))
def test_no_new_line_is_lost_and_none_is_invented(base, saved, typed):
    old, written = set(base.split()), set(saved.split()) | set(typed.split())
    assert written - old <= set(merge(base, saved, typed).split()) <= written


def test_texts_that_would_be_slow_to_compare_are_kept_whole_without_comparing(monkeypatch):
    monkeypatch.delattr(merging, "SequenceMatcher")
    base, saved, typed = "a\nb\n" * 2_000, "X\n" + "b\na\na\n" * 1_000 + "X", "Y\n" + "b\nb\na\n" * 1_000 + "Y"
    assert merge(base, saved, typed) == f"{saved}\n{typed}"
