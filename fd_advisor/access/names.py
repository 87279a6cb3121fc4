"""How two people's names are compared."""


def name_key(name: str) -> str:
    """A person's name or id, in the form in which two are compared."""
    return " ".join(name.casefold().split())
