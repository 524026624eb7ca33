"""Every error that a user can cause is a `LifeError`."""

FAILED, REFUSED, INTERRUPTED = 1, 2, 130  # exit statuses


class LifeError(Exception):
    """Something that pylife was asked to do cannot be done; the message says why."""


class RuleError(LifeError, ValueError):
    """A rule is malformed, or of a family that pylife lacks."""


class GridError(LifeError, ValueError):
    """A grid is malformed, or cannot hold the cells or the rule given to it."""


class FormatError(LifeError, ValueError):
    """Text or a file cannot be read, or a pattern cannot be written in a format."""


class ArgumentError(LifeError, ValueError, TypeError):
    """An argument has the wrong type or value."""


class LimitError(LifeError):
    """A job is past a stated limit."""


class OutOfMemoryError(LimitError, MemoryError):
    """A job needs more memory than it may have. Worlds stay valid."""


class PluginError(LifeError):
    """A plugin failed, or what one provides is unknown, claimed twice, or given a bad option."""


class FileError(LifeError, OSError):
    """A file cannot be read or written."""

    def __str__(self) -> str:
        return str(self.strerror)


class MissingFileError(FileError, FileNotFoundError):
    """A file, or the folder for one, does not exist."""
