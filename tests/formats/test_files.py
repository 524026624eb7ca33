import errno
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from systems import make_link, unix_only

from pylife.errors import LifeError
from pylife.formats import check_target, parse, read, to_bytes, to_text, write
from pylife.formats.files import replacing
from pylife.soups import soup

GLIDER = parse("bo$2bo$3o!")


def test_a_link_is_followed_and_permissions_are_kept(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.write_text("old")
    target.chmod(0o640)
    mode = target.stat().st_mode
    make_link(target, link)
    with replacing(link) as file:
        file.write(b"new")
    assert (link.is_symlink(), target.read_text()) == (True, "new")
    assert target.stat().st_mode == mode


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


@unix_only("pipes among its files")
def test_a_pipe_is_written_directly(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        with replacing(pipe) as file:
            file.write(b"through")
        assert reader.read() == b"through"


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(LifeError, match="directory"), replacing(tmp_path):
        pass


@unix_only("need for a folder before .. to exist")
@pytest.mark.parametrize("name", ["absent/", "absent/.", "absent/../a.rle", "link"])
def test_a_missing_folder_is_not_made_into_a_file(tmp_path, name):
    make_link("absent/", tmp_path / "link")
    with pytest.raises(FileNotFoundError, match="cannot write"):
        write(GLIDER, f"{tmp_path}/{name}", "rle")
    assert os.listdir(tmp_path) == ["link"]


@pytest.mark.parametrize("linked", [False, True])
def test_an_open_descriptor_is_added_to(tmp_path, linked):
    log = tmp_path / "log"
    log.write_text("earlier\n")
    with log.open("ab") as appending:
        path = f"/dev/fd/{appending.fileno()}"
        if linked:
            make_link(path, path := tmp_path / "out.rle")
        check_target(path)
        write(GLIDER, path)
        appending.write(b"later\n")
    assert log.read_text() == f"earlier\n{to_text(GLIDER)}later\n"


def test_a_descriptor_that_is_open_for_reading_keeps_its_file(tmp_path):
    (source := tmp_path / "source").write_text("old")
    with source.open() as file, pytest.raises(LifeError, match="cannot write"):
        write(GLIDER, f"/dev/fd/{file.fileno()}")
    assert source.read_text() == "old"


@pytest.mark.skipif(
    not hasattr(os, "chown") or os.geteuid(), reason="only root can give files away"
)
def test_the_owner_is_kept(tmp_path):
    (target := tmp_path / "a.rle").touch()
    os.chown(target, 1234, 5678)
    write(GLIDER, target)
    assert (target.stat().st_uid, target.stat().st_gid) == (1234, 5678)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_is_reported():
    with pytest.raises(LifeError, match="cannot write '/dev/full': No space left"):
        write(GLIDER, "/dev/full", "rle")


@unix_only("non-blocking pipes before Python 3.12")
def test_all_bytes_pass_through_a_non_blocking_pipe():
    pattern = soup(700, 700, seed=1)
    ends = os.pipe()
    for end in ends:
        os.set_blocking(end, False)

    def send():
        with open(ends[1], "w"):
            write(pattern, f"/dev/fd/{ends[1]}")

    with ThreadPoolExecutor() as threads, open(ends[0], "rb") as source:
        sent = threads.submit(send)
        received = read(source)
        sent.result()
    assert received == pattern


def on_a_small_stack(function):
    usual = threading.stack_size(256 << 10)
    try:
        with ThreadPoolExecutor() as threads:
            return threads.submit(function).result()
    finally:
        threading.stack_size(usual)


def test_a_deep_macrocell_needs_no_large_stack():
    far = GLIDER | GLIDER.shift(2**4000, 2**4000)
    assert on_a_small_stack(lambda: parse(to_bytes(far, "macrocell"))) == far


@pytest.mark.parametrize(
    "data",
    [b'{"a":' + b"[" * 9999 + b"]" * 9999 + b"}", b"\x93NUMPY\1\0\0\x10" + b"-" * 4094 + b"1\n"],
    ids=["json", "npy"],
)
def test_deep_nesting_is_refused_on_a_small_stack(data):
    with pytest.raises(LifeError):
        on_a_small_stack(lambda: parse(data))
