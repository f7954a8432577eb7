"""The one error that views, the API and consumers show to their users."""


class Denied(Exception):
    """A refused request: a stable `code`, a translated `message` and an HTTP `status`."""

    def __init__(self, code: str, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.status = status
