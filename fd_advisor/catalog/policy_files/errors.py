"""Why a policy file is refused."""

from fd_advisor.platform.errors import InvalidInput


class UnreadablePolicy(InvalidInput):
    """The file is damaged, of a kind that is not read, or has no clauses to cite."""


class ScannedPolicy(UnreadablePolicy):
    """Some of the text is a picture."""


class EncryptedPolicy(UnreadablePolicy):
    """The file is protected by a password."""
