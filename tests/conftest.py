"""What every test needs."""

import signal
from pathlib import Path

import pytest

HERE = Path(__file__).parent
CORE = (
    *("test_pattern", "test_world", "test_generations", "arrays/test_world"),
    *("engines/test_against", "engines/test_choosing", "engines/test_recurrence"),
    *("rules/test_notation", "formats/test_reading", "formats/test_writing"),
    *("analysis/test_analyze", "analysis/test_objects"),
)

# Background jobs ignore Ctrl-C and nohup ignores hang-ups, and the tests would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "SIGHUP"):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.fixture(scope="session", autouse=True)
def away_from_the_checkout(tmp_path_factory):
    """Or `python -c` would import the source there, and not the package that is installed."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("cwd"))
        yield


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.relative_to(HERE).as_posix().startswith(CORE):
            item.add_marker(pytest.mark.core)
