"""Why something was not done, in words that a user can act on."""


class Refusal(Exception):
    """The request is wrong or cannot be met. Pages, fetch calls and commands all show its message."""

    status = 400


class Forbidden(Refusal):
    status = 403


class Conflict(Refusal):
    """Someone else, or another tab, got there first."""

    status = 409
