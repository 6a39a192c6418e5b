import pytest

from rules.core.naming import TOGETHER, filled, short_name
from rules.core.pronouns import pronouns
from rules.kit.retelling import left_with, rid_of

TEMPLATE = "{they:empties} {their} pockets, and {v:has} {what}"


@pytest.mark.parametrize(
    ("typed", "known", "told"),
    [
        ("she/her", False, "Vic empties her pockets, and has {they}."),
        ("she/her", True, "She empties her pockets, and has {they}."),
        ("", False, "Vic empties their pockets, and has {they}."),
        ("", True, "They empty their pockets, and have {they}."),
        ("none", True, "Vic empties Vic's pockets, and has {they}."),
    ],
)
def test_verbs_agree_and_values_are_not_templates(typed, known, told):
    assert filled(TEMPLATE, "Vic", pronouns(typed, "Vic"), known, {"what": "{they}"}) == told


def test_several_people_take_a_plural_verb_and_a_name_keeps_its_case():
    assert filled("{they:is} late", "dj Rook and Vic", TOGETHER, False, {}) == "dj Rook and Vic are late."


@pytest.mark.parametrize(
    ("name", "short"),
    [("Inez Calloway", "Inez"), ("Big Tony", "Big Tony"), ("Dr Okafor", "Dr Okafor"), ("Vic Stone", "Vic Stone")],
)
def test_a_name_is_shortened_only_where_that_is_safe(name, short):
    assert short_name(name, ["Vic Marlowe"]) == short


@pytest.mark.parametrize(
    ("conditions", "left", "rid"),
    [
        (["Shot", "Shot", "In debt"], "shot and in debt", "being shot and in debt"),
        (["a broken arm", "Tired"], "tired and with a broken arm", "a broken arm and being tired"),
        (["sick on bad blood"], "sick on bad blood", "being sick on bad blood"),
        (["Bad knee", "Limp"], "with a bad knee and a limp", "a bad knee and a limp"),
        (["Concussion"], "with concussion", "concussion"),
        (["Cracked ribs"], "with cracked ribs", "cracked ribs"),
        (["Smoke in the lungs"], "with smoke in the lungs", "smoke in the lungs"),
        (["Can't sleep"], "unable to sleep", "“Can't sleep”"),
        (["Kowalski's grudge"], "living with “Kowalski's grudge”", "“Kowalski's grudge”"),
    ],
)
def test_a_condition_fits_its_sentence_however_it_was_named(conditions, left, rid):
    assert (left_with(conditions), rid_of(conditions)) == (left, rid)
