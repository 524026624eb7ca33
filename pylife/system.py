"""Every call that differs between operating systems: limits, files, signals and the terminal.

Every start imports this, so what is slow to import waits until it is needed.
"""

from __future__ import annotations

import errno
import io
import os
import re
import signal
import stat
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pathlib import Path

Handler = Callable[[int, Any], object]
ReadKeys = Callable[[float | None], bytes]

CGROUP_LIST, CGROUP_ROOT = "/proc/self/cgroup", "/sys/fs/cgroup"
REDRAW = "\f"  # Ctrl-L; a resize and `fg` type it too


def usable_cores() -> int:
    """The cores that this process may run on, or its CPU quota if that is less."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min((cores or 1, *_cpu_quotas()))


def usable_memory() -> int:
    """Bytes: the machine's or the container's memory, or what a `ulimit` leaves if that is less."""
    return max(min((_installed_memory(), *_room_under_limits())), 0)


def stopwatch() -> Callable[[], float]:
    """Tells the seconds from now on, less those in which a busy machine ran other processes."""
    # Windows counts a process's time only in ticks of 16 ms.
    used = time.perf_counter if sys.platform == "win32" else time.process_time
    started, before = time.perf_counter(), used()
    return lambda: min(time.perf_counter() - started, used() - before)


@cache
def _installed_memory() -> int:
    limits = [_physical_memory()]
    for folder in _cgroup_folders("memory"):
        for name in ("memory.max", "memory.high", "memory.limit_in_bytes"):
            limits += _numbers(f"{folder}/{name}")
    return min(limits)


@cache
def _cpu_quotas() -> list[int]:
    """In cores, rounded down: threads that wait on each other gain nothing from part of one."""
    quotas = []
    for folder in _cgroup_folders("cpu"):
        names = "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"
        numbers = [number for name in names for number in _numbers(f"{folder}/{name}")]
        if len(numbers) == 2:  # no quota is written as "max" or -1
            quotas.append(max(numbers[0] // numbers[1], 1))
    return quotas


def _cgroup_folders(controller: str) -> Iterator[str]:
    """The process's control groups, of versions 1 and 2, and every group above them."""
    for line in _text(CGROUP_LIST).splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            parts = path.rstrip("/").split("/")
            for depth in range(len(parts)):
                yield f"{CGROUP_ROOT}/{controllers and controller}{'/'.join(parts[: depth + 1])}"


def _numbers(path: str) -> list[int]:
    return [int(word) for word in _text(path).split() if word.isdigit()]


def _text(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.read())
    except OSError:
        return ""


def data_folder(program: str) -> Path:
    """Where a program keeps the user's files."""
    import platformdirs

    return platformdirs.user_data_path(program, appauthor=False, roaming=True)


def golly_homes() -> list[Path]:
    """Where Golly keeps the user's files, then its own. On Windows its own may be anywhere."""
    from pathlib import Path

    if sys.platform == "win32":
        return [data_folder("Golly")]
    if sys.platform == "darwin":
        return [data_folder("Golly"), *sorted(Path("/Applications").glob("[Gg]olly*"))]
    named = os.path.expanduser("~/.golly"), "/usr/local/share/golly", "/usr/share/golly"
    return [*map(Path, named)]


def _handling(handlers: dict[int, Any]) -> ExitStack:
    """Handles signals until the result is closed. Only the main thread can."""
    cleanup = ExitStack()
    if _on_main_thread():
        for number, handler in handlers.items():
            cleanup.callback(signal.signal, number, signal.getsignal(number) or signal.SIG_DFL)
            signal.signal(number, handler)
    return cleanup


@contextmanager
def on_ending(handler: Handler, *, ctrl_c: bool = False) -> Iterator[None]:
    """Calls a signal handler when the process is told to end, unless that is being ignored."""
    names = "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK", *["SIGINT"] * ctrl_c
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    heeded = [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]
    with _handling(dict.fromkeys(heeded, handler)), _signal_when_window_closes():
        yield


def _on_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def keyboard_available() -> bool:
    """Whether input and output are a terminal that this thread of this job may read."""
    try:
        return _on_main_thread() and sys.stdout.isatty() and _owns_keyboard(sys.stdin.fileno())
    except (OSError, ValueError, AttributeError):
        return False


def _open_keyboard() -> io.FileIO:
    """That of the terminal on standard output, since standard input may hold a pattern."""
    return io.FileIO("CONIN$" if sys.platform == "win32" else os.ttyname(1), "r+")


def take_input_from_terminal() -> None:
    """Makes the keyboard standard input."""
    with _open_keyboard() as keyboard:
        os.dup2(keyboard.fileno(), sys.stdin.fileno())


def ask_terminal(questions: str, last_answer: str, seconds: float) -> str:
    """Sends escape codes, and returns the answers up to a match of `last_answer`, or the time."""
    text, deadline = "", time.monotonic() + seconds
    with _open_keyboard() as keyboard, _reading_answers(keyboard.fileno()) as read:
        write_all(1, questions.encode())
        while not re.search(last_answer, text) and (left := deadline - time.monotonic()) > 0:
            text += read(left).decode("latin-1")
    return text


def write_all(descriptor: int, data: bytes | memoryview) -> None:
    """Goes on after short writes."""
    output, left = Output(descriptor), memoryview(data)
    while left:
        left = left[output.write(left) :]


class Output(io.FileIO):
    """An open descriptor that stays open. Writing waits while a non-blocking file is full."""

    def __init__(self, descriptor: int) -> None:
        super().__init__(descriptor, "w", closefd=False)

    def write(self, data: Any) -> int:
        descriptor, piece = self.fileno(), memoryview(data)[: 1 << 20]  # so Ctrl-C can come between
        try:  # `open` has Windows' console take UTF-8, whatever its code page
            with open(descriptor, "wb", buffering=0, closefd=False) as file:
                while (written := file.write(piece)) is None:
                    wait_for_file(descriptor, writing=True)
                return written
        except OSError as error:  # Windows calls a closed pipe an invalid argument
            if error.errno == errno.EINVAL and stat.S_ISFIFO(os.fstat(descriptor).st_mode):
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None
            raise

    def isatty(self) -> bool:
        return is_terminal(self.fileno())


class LossyOutput(Output):
    """Drops what it cannot write."""

    def write(self, data: Any) -> int:
        with suppress(OSError):
            return super().write(data)
        return len(data)


def wait_for_file(descriptor: int, *, writing: bool) -> None:
    """Returns when a non-blocking file is worth trying again."""
    if sys.platform == "win32":
        time.sleep(_POLL_SECONDS)
    else:
        select.select([] if writing else [descriptor], [descriptor] if writing else [], [])


if sys.platform == "win32":
    import atexit
    import ctypes
    import msvcrt

    _kernel = ctypes.WinDLL("kernel32")
    _POLL_SECONDS = 0.01  # Ctrl-C ends a sleep, and no other wait
    _ESCAPE_CODES_OUT, _ESCAPE_CODES_IN = 0x5, 0x200  # console modes
    _WINDOW_CLOSED, _SECONDS_TO_END = 2, 4.5  # Windows allows five

    def _physical_memory() -> int:
        status = (ctypes.c_uint64 * 8)(64)  # a MEMORYSTATUSEX, which starts with its size
        _kernel.GlobalMemoryStatusEx(status)
        return int(status[1])

    def _room_under_limits() -> Iterable[int]:
        return ()

    def copy_access(source: str, old: os.stat_result, target: str, descriptor: int) -> None:
        """Gives a new file the access list of the old, as far as we may."""
        security, access_list = ctypes.WinDLL("advapi32"), 4
        held, size = ctypes.create_string_buffer(1 << 17), ctypes.c_uint32()
        if security.GetFileSecurityW(source, access_list, held, len(held), ctypes.byref(size)):
            security.SetFileSecurityW(target, access_list, held)

    def replace_file(source: str, target: str) -> None:
        """Windows cannot while the target is open, as a virus scanner has it for a moment."""
        for _ in range(20):
            with suppress(PermissionError):
                return os.replace(source, target)
            time.sleep(0.05)
        raise PermissionError(errno.EACCES, "another program has it open, or it is protected")

    def command_line(words: Iterable[str]) -> str:
        """For both cmd and PowerShell. The command removes the single quotes that cmd leaves."""

        def quoted(word: str) -> str:
            if re.fullmatch(r"[\w+=:./\\-]+", word):
                return word
            return f"'{word}'" if "$" in word else f'"{word}"'

        return " ".join(map(quoted, words))

    @contextmanager
    def _signal_when_window_closes() -> Iterator[None]:
        """The process dies as soon as Windows' own handler returns, before Python's could run."""

        def on_event(event: int) -> bool:
            if event == _WINDOW_CLOSED:
                signal.raise_signal(signal.SIGBREAK)
                time.sleep(_SECONDS_TO_END)
            return False

        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint32)(on_event)
        _kernel.SetConsoleCtrlHandler(handler, True)
        try:
            yield
        finally:
            _kernel.SetConsoleCtrlHandler(handler, False)

    def on_suspend(leave: Callable[[], object], resume: Callable[[], object]) -> ExitStack:
        """Windows has no Ctrl-Z."""
        return ExitStack()

    def _console_mode(descriptor: int) -> int | None:
        handle, mode = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor)), ctypes.c_uint32()
        return mode.value if _kernel.GetConsoleMode(handle, ctypes.byref(mode)) else None

    def _set_console_mode(descriptor: int, mode: int) -> None:
        _kernel.SetConsoleMode(ctypes.c_void_p(msvcrt.get_osfhandle(descriptor)), mode)

    def is_terminal(descriptor: int) -> bool:
        """`isatty` says so of NUL too."""
        return os.isatty(descriptor) and _console_mode(descriptor) is not None

    @cache
    def allow_escape_codes() -> None:
        """Has the console on standard output obey them, until the process ends."""
        if os.isatty(1) and (usual := _console_mode(1)) is not None:
            atexit.register(_set_console_mode, 1, usual)
            _set_console_mode(1, usual | _ESCAPE_CODES_OUT)

    def window_pixels() -> tuple[int, int]:
        """A console does not say."""
        return 0, 0

    _owns_keyboard = is_terminal

    def _read_console(seconds: float | None) -> bytes:
        """A byte, or REDRAW after a resize. The C library neither echoes it nor waits for Enter."""
        size, start = os.get_terminal_size(), time.monotonic()
        while not msvcrt.kbhit():
            left = _POLL_SECONDS if seconds is None else start + seconds - time.monotonic()
            if left <= 0:
                return b""
            time.sleep(min(left, _POLL_SECONDS))
            if os.get_terminal_size() != size:
                return REDRAW.encode()
        key = msvcrt.getch()
        if key in b"\0\xe0" and msvcrt.kbhit():  # an arrow or a function key, and then its letter
            msvcrt.getch()
        return key

    @contextmanager
    def reading_keys() -> Iterator[ReadKeys]:
        """Gives a function that waits up to some seconds, or for ever, for keys."""
        yield _read_console

    @contextmanager
    def _reading_answers(keyboard: int) -> Iterator[ReadKeys]:
        allow_escape_codes()
        usual = _console_mode(keyboard) or 0
        _set_console_mode(keyboard, usual | _ESCAPE_CODES_IN)
        try:
            yield _read_console
        finally:
            _set_console_mode(keyboard, usual)

else:
    import fcntl
    import resource
    import select
    import termios

    replace_file, is_terminal, _signal_when_window_closes = os.replace, os.isatty, ExitStack

    def _physical_memory() -> int:
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")

    def _room_under_limits() -> Iterable[int]:
        # Each limit, and the field of /proc/self/statm that counts the pages used of it.
        for kind, field in (resource.RLIMIT_AS, 0), (resource.RLIMIT_DATA, 5):
            if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
                pages = _numbers("/proc/self/statm")
                yield limit - (pages[field] * resource.getpagesize() if pages else 0)

    def copy_access(source: str, old: os.stat_result, target: str, descriptor: int) -> None:
        """Gives a new file the group, owner, access lists and mode of the old, as far as we may."""
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):
                os.fchown(descriptor, owner, group)
        if sys.platform == "linux" and hasattr(os, "listxattr"):  # not in every Python for musl
            with suppress(OSError):
                for attribute in os.listxattr(source):
                    with suppress(OSError):
                        os.setxattr(descriptor, attribute, os.getxattr(source, attribute))
        elif sys.platform == "darwin":
            from ctypes import CDLL

            with suppress(OSError), open(source, "rb") as file:
                CDLL(None).fcopyfile(file.fileno(), descriptor, None, 5)  # COPYFILE_ACL and _XATTR
        if os.fstat(descriptor).st_mode != old.st_mode:
            os.fchmod(descriptor, stat.S_IMODE(old.st_mode))

    def command_line(words: Iterable[str]) -> str:
        """The words, quoted for a shell."""
        import shlex

        return shlex.join(words)

    def on_suspend(leave: Callable[[], object], resume: Callable[[], object]) -> ExitStack:
        """Calls `leave` at Ctrl-Z and `resume` after `fg`, until the result is closed."""
        earlier, cleanup = signal.getsignal(signal.SIGTSTP) or signal.SIG_DFL, ExitStack()

        def suspend(number: int, frame: Any) -> None:
            leave()
            with _handling({number: earlier}):
                signal.raise_signal(number)  # returns after `fg`
            resume()

        def stop_handling() -> None:
            if callable(signal.getsignal(signal.SIGTSTP)):  # else an outer one has closed first
                signal.signal(signal.SIGTSTP, earlier)

        if _on_main_thread() and earlier != signal.SIG_IGN:
            cleanup.callback(stop_handling)
            signal.signal(signal.SIGTSTP, suspend)
        return cleanup

    def allow_escape_codes() -> None:
        """Every terminal obeys them."""

    def window_pixels() -> tuple[int, int]:
        """The width and height of the terminal on standard output, or zeros if it does not say."""
        sides = memoryview(fcntl.ioctl(sys.stdout, termios.TIOCGWINSZ, bytes(8))).cast("H")
        return sides[2], sides[3]

    def _owns_keyboard(descriptor: int) -> bool:
        return os.tcgetpgrp(descriptor) == os.getpgrp()

    @contextmanager
    def _unbuffered(terminal: int) -> Iterator[None]:
        """Has keys come at once and without an echo, except while the job is suspended."""
        usual, unbuffered = termios.tcgetattr(terminal), termios.tcgetattr(terminal)
        unbuffered[3] &= ~(termios.ICANON | termios.ECHO)
        unbuffered[6][termios.VMIN], unbuffered[6][termios.VTIME] = 1, 0

        def set_mode(mode: list[Any]) -> None:
            with suppress(termios.error):  # the terminal may have hung up
                termios.tcsetattr(terminal, termios.TCSANOW, mode)

        unbuffer, restore = partial(set_mode, unbuffered), partial(set_mode, usual)
        try:
            with on_suspend(restore, unbuffer), _handling({signal.SIGCONT: lambda *_: unbuffer()}):
                unbuffer()
                yield
        finally:
            restore()

    @contextmanager
    def reading_keys() -> Iterator[ReadKeys]:
        """Gives a function that waits up to some seconds, or for ever, for keys.

        Ctrl-C and Ctrl-Z keep their meaning, and the terminal is always given back as it was.
        """
        terminal = sys.stdin.fileno()
        redrawing = {signal.SIGWINCH, signal.SIGCONT, signal.SIGTSTP}

        def read(seconds: float | None) -> bytes:
            typed, ready = b"", select.select([terminal, signal_reader], [], [], seconds)[0]
            if terminal in ready:
                with suppress(BlockingIOError):
                    typed = os.read(terminal, 4096) or b"q"  # with no terminal, no key can come
            if signal_reader in ready and redrawing.intersection(os.read(signal_reader, 4096)):
                typed += REDRAW.encode()
            return typed

        with ExitStack() as cleanup:
            signal_reader, signal_writer = os.pipe()
            cleanup.callback(os.close, signal_reader)
            cleanup.callback(os.close, signal_writer)
            os.set_blocking(signal_writer, False)
            # A handler would miss a signal that comes just before the wait, or to another thread.
            cleanup.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(signal_writer))
            cleanup.enter_context(_handling({signal.SIGWINCH: lambda *_: None}))
            cleanup.enter_context(_unbuffered(terminal))
            yield read

    @contextmanager
    def _reading_answers(keyboard: int) -> Iterator[ReadKeys]:
        def read(seconds: float | None) -> bytes:
            """One byte, since keys may follow the answers."""
            return os.read(keyboard, 1) if select.select([keyboard], [], [], seconds)[0] else b""

        with _unbuffered(keyboard):
            yield read
