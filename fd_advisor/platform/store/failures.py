"""Why the database failed, in our own words: a driver's may quote a row or an address."""

from sqlalchemy.exc import SQLAlchemyError

_CAUSES = {
    "read-only": "It is read-only.",
    "readonly": "It is read-only.",
    "No space left": "Its disk is full.",
    "disk is full": "Its disk is full.",
    "temp_file_limit": "Its temp_file_limit is too low.",
    "disk I/O": "Its disk is full or failing.",
    "unable to open": "Its file cannot be opened.",
    "is locked": "Another process holds its write lock.",
    "certificate": "Its certificate is not trusted, or is for another host.",
    "password": "Its server refused the user or password.",
    "pg_hba": "Its server does not admit this host or user.",
    "does not exist": "Its server has no such database or user.",
    "too many": "Its server has no connection to spare.",
    "permission denied": "The user may not read or write its tables.",
    "not a database": "The file is not a database.",
    "resolve": "Its host name is unknown.",
}


def cause_of(error: SQLAlchemyError) -> str:
    said = str(getattr(error, "orig", error))
    return next((ours for theirs, ours in _CAUSES.items() if theirs in said), "It did not answer.")
