import pytest

from tests.faults import upgrade
from tests.faults.harness import run
from tests.faults.rigs import RIGS


@pytest.mark.parametrize("set_up", RIGS)
def test_nothing_is_lost_doubled_or_leaked_through_one_fault_of_each_kind(set_up, tmp_path):
    kinds = RIGS[set_up].faults
    figures = run(set_up, tmp_path, moves=40 * len(kinds), faults=len(kinds), seed=0)
    assert set(figures["by kind"]) == set(kinds)
    assert all(figures["by game"].values()) and figures["moves sent again"]
    assert figures["of them edits"] and figures["of them deletions"] and figures["pictures saved"]


@pytest.mark.parametrize("set_up", RIGS)
def test_an_upgrade_that_is_killed_is_finished_by_the_next_start(set_up, tmp_path):
    upgrade.run(set_up, tmp_path)
