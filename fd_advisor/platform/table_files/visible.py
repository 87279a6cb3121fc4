"""A sheet as it is shown: without its hidden rows, hidden columns and struck-out text."""

from fd_advisor.platform.table_files.table import Row, StruckText, Table, column_letter, trimmed


def visible_table(rows: list[Row], sheet: str, hidden: bool) -> Table:
    """The table of a sheet's rows, with a sentence for each kind of thing that was left out."""
    hidden_rows = [str(row.number) for row in rows if row.hidden]
    hidden_columns: set[int] = set()
    struck_cells, kept = [], []
    for row in (row for row in rows if not row.hidden):
        texts = list(row.cells)
        for column, text in enumerate(row.cells):
            if text and column in row.hidden_columns:
                hidden_columns.add(column)
                texts[column] = ""
            elif isinstance(text, StruckText):
                struck_cells.append(f"{column_letter(column)}{row.number}")
                texts[column] = text.unstruck
        if any(texts):
            kept.append(trimmed(Row(row.number, tuple(texts))))
    places = {
        "Hidden rows of sheet {} are": hidden_rows,
        "Hidden columns of sheet {} are": [column_letter(each) for each in sorted(hidden_columns)],
        "Struck-out text of sheet {} is": struck_cells,
    }
    left_out = tuple(
        f"{what.format(sheet)} not read: {', '.join(found)}."
        for what, found in places.items()
        if found
    )
    return Table(tuple(kept), sheet, hidden, left_out=left_out)
