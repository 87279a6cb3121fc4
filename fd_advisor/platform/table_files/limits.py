"""How much a file may ask of us, and the errors of one that cannot be read."""

from pathlib import Path

from fd_advisor.platform.errors import InvalidInput

MEGABYTE = 1024 * 1024
LARGEST_FILE = 20 * MEGABYTE
LARGEST_UNPACKED = 100 * MEGABYTE
MOST_CELLS = 5_000_000


class FileTooLarge(InvalidInput):
    """The file, or what it unpacks to, is over a limit."""


class UnreadableFile(InvalidInput):
    """The file is missing, damaged or of a kind that is not read."""


def read_file(path: Path | str, largest: int = LARGEST_FILE) -> bytes:
    file = Path(path)
    try:
        check_size(file.stat().st_size, str(file), largest)
        with file.open("rb") as opened:
            content = opened.read(largest + 1)  # a pipe has no size to check beforehand
    except OSError as error:
        raise UnreadableFile(f"{file} cannot be read: {error.strerror}.") from None
    check_size(len(content), str(file), largest)
    return content


def check_size(size: int, name: str, largest: int = LARGEST_FILE) -> None:
    if size > largest:
        raise FileTooLarge(f"{name} is over the limit of {largest // MEGABYTE} MB.")


def check_cells(cells: int, most: int, name: str) -> None:
    if cells > most:
        raise FileTooLarge(
            f"{name} spans more than {most:,} cells. Save the table alone in a new file."
        )
