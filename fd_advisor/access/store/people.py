"""The names and ids by which the bank's identity provider has presented each member of staff."""

from collections.abc import Iterable

from sqlalchemy import Connection, select

from fd_advisor.access.names import name_key
from fd_advisor.access.store.tables import person_aliases
from fd_advisor.platform.store.database import insert_if_absent


def add_aliases(connection: Connection, name: str, aliases: Iterable[str]) -> None:
    for alias in sorted({name_key(each) for each in (name, *aliases)}):
        insert_if_absent(connection, person_aliases, name=name_key(name), alias=alias)


def names_of(connection: Connection, name: str) -> frozenset[str]:
    """Every name and id of the person who has this one, each as `name_key` writes it."""
    known, new = set[str](), {name_key(name)}
    while new:
        known |= new
        linked = select(person_aliases).where(
            person_aliases.c.name.in_(new) | person_aliases.c.alias.in_(new)
        )
        new = {each for row in connection.execute(linked) for each in row} - known
    return frozenset(known)


def are_one_person(connection: Connection, name: str, other: str) -> bool:
    return name_key(other) in names_of(connection, name)
