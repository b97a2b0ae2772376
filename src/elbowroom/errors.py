"""The failures that a user is meant to read."""


class Refusal(Exception):
    """The request cannot be met. The message names the cause and, where there is one, the cure."""


class Cancelled(Exception):
    """The user stopped a running job."""
