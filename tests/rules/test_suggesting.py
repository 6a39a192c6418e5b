import pytest

from rules.kit.suggesting import unused


@pytest.mark.parametrize(
    ("taken", "name"), [((), "Mo"), (["MO"], "Vic"), (["mo", "vic"], "Mo 2"), (["Mo", "Vic", "Mo 2"], "Vic 2")]
)
def test_taken_names_are_passed_over_and_then_numbered(taken, name):
    assert unused(("Vic", "Mo"), 3, taken) == name
