"""The bar that shows a running session in a terminal."""

from rich.console import Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from cli.output import stderr
from dragoman.service.store.session_items import ItemCounts


class LiveBar:
    def __init__(self) -> None:
        self._live = Live(console=stderr.console, transient=True, auto_refresh=False)
        self._live.start()

    def draw(self, tally: ItemCounts, state: str, wait: str | None) -> None:
        row = Table.grid(padding=(0, 1))
        bar = ProgressBar(total=tally.total or None, completed=tally.completed, width=24)
        row.add_row(Text("Translating"), bar, Text(state))
        self._live.update(Group(row, Text(wait, "yellow")) if wait else row, refresh=True)

    def stop(self) -> None:
        self._live.stop()
