"""Running the real command."""

import io
import subprocess
import sysconfig
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

from pylife.cli.group import run_command

PYLIFE = str(Path(sysconfig.get_path("scripts"), "pylife"))


def pylife_command(*words, status=0, **options):
    """Runs `pylife` to its end, and checks its exit status."""
    options = {"capture_output": True, "text": True, "timeout": 120} | options
    done = subprocess.run([PYLIFE, *map(str, words)], **options)
    assert done.returncode == status, done.stderr
    return done


def in_process(*words, status=0, input=b""):
    """As `pylife_command`, but much quicker. A `status` of None allows any."""
    stdin, stdout = io.TextIOWrapper(io.BytesIO(input)), io.TextIOWrapper(io.BytesIO(), "utf-8")
    with patch("sys.stdin", stdin), redirect_stdout(stdout), redirect_stderr(io.StringIO()) as said:
        ended = run_command([*map(str, words)])
    stdout.seek(0)
    assert status in (ended, None), said.getvalue()
    return subprocess.CompletedProcess(words, ended, stdout.read(), said.getvalue())
