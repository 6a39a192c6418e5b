import pytest

from tests.faults.harness import run
from tests.faults.rigs import RIGS


@pytest.mark.parametrize("set_up", RIGS)
def test_nothing_is_lost_doubled_or_leaked_through_one_fault_of_each_kind(set_up, tmp_path):
    kinds = RIGS[set_up].faults
    figures = run(set_up, tmp_path, moves=40 * len(kinds), faults=len(kinds), seed=0)
    assert set(figures["by kind"]) == set(kinds)
    assert all(figures["by game"].values()) and figures["moves sent again"]
