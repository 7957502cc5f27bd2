"""What can go wrong."""


class AinthuError(Exception):
    """Any error of this package."""


class RequestError(AinthuError):
    """A request was refused. The engine goes on, and so do the other requests."""


class EngineError(AinthuError):
    """The engine cannot be started, has ended, or is closed."""
