"""Rate cards, as banks publish them, read into slabs.

`reader` runs these steps:

    layout                  a sheet's tables, each a block with its titles and notes
    columns, series         what each column holds, and whose rates it gives
    selection               which of those columns make the card
    row_labels, offers      each rate, with the deposits that it is for
    notes, edges            what footnotes and neighbouring rates change
    slabs                   general and senior rates joined

They read wording with `cells`, `headings`, `dates`, `tenure_labels`, `amount_bands` and `ranges`.
"""
