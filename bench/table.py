"""Prints results as Markdown."""


class Table:
    """A Markdown table printed a row at a time, so a long run shows its progress."""

    def __init__(self, *headers: str, first_width: int = 12) -> None:
        self.widths = [first_width, *(max(len(header), 7) for header in headers[1:])]
        self.row(*headers)
        self.row("-" * first_width, *("-" * (width - 1) + ":" for width in self.widths[1:]))

    def row(self, name: str, *cells: object) -> None:
        padded = [str(cell).rjust(width) for cell, width in zip(cells, self.widths[1:], strict=True)]
        print("| " + " | ".join([name.ljust(self.widths[0]), *padded]) + " |", flush=True)
