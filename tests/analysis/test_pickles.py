import pickle

import pytest

import pylife
from pylife import lookup


def analysis_with_its_facts():
    found = pylife.analyze(lookup("glider"))
    assert found.heat == 4
    return found


@pytest.mark.parametrize(
    "make",
    [
        analysis_with_its_facts,
        lambda: pylife.census(20, root="k"),
        lambda: next(pylife.fates([lookup("r-pentomino")])),
        lambda: pylife.objects(lookup("glider")),
    ],
)
def test_pickled_results_do_not_name_the_files_that_define_them(make):
    result = make()
    stored = pickle.dumps(result)
    assert b"pylife.analysis" not in stored
    assert repr(pickle.loads(stored)) == repr(result)
