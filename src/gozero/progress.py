"""How long work reports on itself. The command line draws the bars."""

from collections.abc import Callable

# Takes the amount done, and the total if it is known.
Progress = Callable[[int, int | None], None]
