"""Exceptions and warnings. The native half raises them by name."""


class Error(Exception):
    """Any reason why there is no verified answer."""


class InputError(Error, ValueError):
    """An input cannot be read, or an output cannot be written. Positions count from 1."""

    def __init__(
        self, message: str, file: str = "", line: int | None = None, column: int | None = None
    ) -> None:
        super().__init__(message)
        self.file, self.line, self.column = file, line, column


class UsageError(Error, ValueError):
    """The request makes no sense."""


class RejectedError(Error):
    """A certificate does not prove its claim. `reason` is a stable code."""

    def __init__(self, message: str, reason: str = "", step: int | None = None) -> None:
        super().__init__(message)
        self.reason, self.step = reason, step


class UndecidedError(Error):
    """A limit was hit, or the answer depends on something unsupported."""


class InternalError(Error):
    """A fault in whycert itself."""


class TheoryWarning(UserWarning):
    """A theory was read, and may not say what its author meant."""


class UngradedWarning(UserWarning):
    """A task got no reward, since it cannot be read or has no one right answer."""
