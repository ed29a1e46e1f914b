"""The errors that users can cause. Commands print them as one message, without a traceback."""

import re
from os import PathLike

# Control codes except tab and newline, line separators, bidirectional overrides, and undecodable bytes.
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def escape_controls(text: object) -> str:
    """Return `str(text)` with each character that a terminal would interpret as a Python escape sequence."""
    return _CONTROL_CHARACTERS.sub(lambda match: ascii(match[0])[1:-1], str(text))


class ReconError(Exception):
    """The base class of errors that the user can fix. Control characters in the message are escaped."""

    def __str__(self) -> str:
        return escape_controls(super().__str__())


class InputError(ReconError):
    """A file that cannot be read or parsed.

    Attributes:
        path: The file's path.
        line: The 1-based line number of the error, or None if it concerns the whole file.
        message: The description of the error.
    """

    def __init__(self, path: str | PathLike[str], line: int | None, message: str) -> None:
        super().__init__(str(path), line, message)
        self.path, self.line, self.message = str(path), line, message

    def __str__(self) -> str:
        location = (f"{self.path}:{self.line}" if self.line else self.path).replace("\n", r"\n")
        return escape_controls(f"{location}: {self.message}")


class SettingError(ReconError):
    """A setting that does not exist, or a value that it cannot take."""


class ModelError(ReconError):
    """A saved model, encoder or parser that cannot be loaded or used."""


class MissingExtraError(ReconError):
    """The optional dependency `requirement`, which `purpose` needs, is not installed."""

    def __init__(self, purpose: str, requirement: str) -> None:
        super().__init__(purpose, requirement)

    def __str__(self) -> str:
        return f"{self.args[0]} needs an optional package. Install it with: pip install '{self.args[1]}'"
