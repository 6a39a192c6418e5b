import pytest
from msgspec.structs import astuple

from rules.core.pronouns import pronouns

FORMS = {
    "she her her": ["she/her", "She", " SHE / HER ", "her", "(she/her/hers)", "she/they", "ｓｈｅ"],
    "he him his": ["he/they", "He, him", "he or she", "he/him/they/them", "he\\him"],
    "they them their": ["", "they/them", "They/she", "any", "any/all", "they/them/theirs", "?"],
    "it it its": ["it/its", "it/it/its"],
    "xe xem xyr": ["xe/xem/xyr", "Xe", "xe/they", "xe/xem/xyrs"],
    "xe xir xir": ["xe/xir/xir"],
    "ze hir hir": ["ze/hir", "ze/hir/hirs"],
    "fae faer faer": ["fae/faer", "fae/faer/faers", "fae/faer/faerself"],
    "ve ver vis": ["ve/ver/vis", "ve / ver / vis / vis / verself"],
    "Ada Ada Ada's": ["none", "No pronouns", "just my name please", "n/a", "elle", "она/её"],
}


@pytest.mark.parametrize(("typed", "forms"), [(typed, forms) for forms, ways in FORMS.items() for typed in ways])
def test_pronouns_are_read_however_they_are_typed(typed, forms):
    assert " ".join(astuple(pronouns(typed, "Ada"))[:3]) == forms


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
    assert pronouns("they", "Ada").verb(singular) == plural
    assert pronouns("xe", "Ada").verb(singular) == pronouns("none", "Ada").verb(singular) == singular
