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


def run_examples(text, folder):
    """Each command must print what it is shown to. Then all the Python runs, as one program."""
    for session in re.findall(r"(?ms)^```console\n(.*?)^```", text):
        for line, shown in re.findall(r"(?m)^\$ (pylife.*)\n((?:(?!\$ ).*\n)*)", session):
            output, flags = run(line, folder), doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            assert not shown or doctest.OutputChecker().check_output(shown, output, flags), output
    run([sys.executable, "-c", "\n".join(re.findall(r"(?ms)^```python\n(.*?)^```", text))], folder)
