import pytest
from msgspec.structs import astuple

from rules.core.pronouns import pronouns

NAMED = "Ada Ada Ada's Ada's Ada"
FORMS = {
    "she her her hers herself": ["she/her", "She", " SHE / HER ", "her", "(she/her/hers)", "she/they", "ｓｈｅ"],
    "he him his his himself": ["he/they", "He, him", "he or she", "he/him/they/them", "he\\him"],
    "they them their theirs themself": ["", "they/them", "They/she", "any", "any/all", "they/them/theirs", "?"],
    "it it its its itself": ["it/its", "it/it/its"],
    "xe xem xyr xyrs xemself": ["xe/xem/xyr", "Xe", "xe/they"],
    "xe xir xir xirs xirself": ["xe/xir/xir"],
    "ze hir hir hirs hirself": ["ze/hir"],
    "ve ver vis vis verself": ["ve/ver/vis", "ve / ver / vis / vis / verself"],
    NAMED: ["none", "No pronouns", "just my name please", "n/a", "elle", "она/её"],
}


@pytest.mark.parametrize(("typed", "forms"), [(typed, forms) for forms, ways in FORMS.items() for typed in ways])
def test_pronouns_are_read_however_they_are_typed(typed, forms):
    assert " ".join(astuple(pronouns(typed, "Ada"))[:5]) == forms


def test_only_a_blank_counts_as_not_given():
    assert [pronouns(typed, "Ada").given for typed in ("", "they", "none")] == [False, True, True]


@pytest.mark.parametrize(
    "pair",
    [
        "is:are",
        "was:were",
        "has:have",
        "does:do",
        "goes:go",
        "drives:drive",
        "tries:try",
        "dies:die",
        "passes:pass",
        "catches:catch",
        "rises:rise",
        "pays:pay",
        "freezes:freeze",
        "fixes:fix",
    ],
)
def test_a_verb_agrees_with_its_subject(pair):
    singular, plural = pair.split(":")
    assert pronouns("they", "Ada").do(f"{singular} alone") == f"they {plural} alone"
    assert pronouns("xe", "Ada").do(f"{singular} alone") == f"xe {singular} alone"
    assert pronouns("none", "Ada").do(singular) == f"Ada {singular}"
