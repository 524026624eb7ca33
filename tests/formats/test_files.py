import errno
import os

import pytest

from pylife.errors import LifeError
from pylife.formats.files import replacing


def test_a_link_is_followed_and_permissions_are_kept(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.write_text("old")
    target.chmod(0o640)
    link.symlink_to(target)
    with replacing(link) as file:
        file.write(b"new")
    assert (link.is_symlink(), target.read_text()) == (True, "new")
    assert target.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("trouble", "raised"),
    [(OSError(errno.ENOSPC, "No space left"), LifeError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_the_old_file_survives_a_failure(tmp_path, trouble, raised):
    target = tmp_path / "target"
    target.write_text("old")
    with pytest.raises(raised), replacing(target) as file:
        file.write(b"half")
        raise trouble
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_pipe_is_written_directly(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        with replacing(pipe) as file:
            file.write(b"through")
        assert reader.read() == b"through"


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(LifeError, match="directory"), replacing(tmp_path):
        pass
