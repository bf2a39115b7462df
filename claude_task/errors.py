"""The one error that users are meant to see."""


class UserError(Exception):
    """Something the user can put right. `key` names its line in the message catalogue."""

    def __init__(self, key: str, **details: object) -> None:
        super().__init__(key, details)
        self.key = key
        self.details = details
