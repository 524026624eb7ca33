"""Running the examples on a page of the manual."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

from command import PYLIFE


def run(command, folder):
    path = os.pathsep.join([str(Path(PYLIFE).parent), os.environ["PATH"]])
    done = subprocess.run(
        command,
        shell=isinstance(command, str),
        cwd=folder,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, (command, done.stderr)
    return done.stdout


def console_examples(text):
    """Each command on the page, and what it is shown to print."""
    for session in re.findall(r"(?ms)^```console\n(.*?)^```", text):
        yield from re.findall(r"(?m)^\$ (pylife.*)\n((?:(?!\$ ).*\n)*)", session)


def prints(shown, output):
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    return not shown or doctest.OutputChecker().check_output(shown, output, flags)


def run_python_examples(text, folder):
    """All of the page's Python, as one program."""
    run([sys.executable, "-c", "\n".join(re.findall(r"(?ms)^```python\n(.*?)^```", text))], folder)
