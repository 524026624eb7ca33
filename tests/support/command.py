"""Running the real command."""

import subprocess
import sys
from pathlib import Path

PYLIFE = str(Path(sys.executable).with_name("pylife"))


def pylife_command(*words, status=0, **options):
    """Runs `pylife` to its end, and checks its exit status."""
    options = {"capture_output": True, "text": True, "timeout": 120} | options
    done = subprocess.run([PYLIFE, *map(str, words)], **options)
    assert done.returncode == status, done.stderr
    return done
