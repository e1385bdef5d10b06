"""Progress bars. They go to standard error, only if that is a terminal, and are erased at the end."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from entails_api import interface
from entails_cli.output import to_single_line
from entails_cli.views.terminal import Terminal, format_count


@contextmanager
def track_load_progress(label: str = "Loading") -> Iterator[interface.Progress]:
    with _open_progress_bar(label) as bar:

        def update_bar(done: int, total: int, sentences: int) -> None:
            (task,) = bar.tasks
            detail = f"{format_count(sentences, 'sentence')}, {sentences / (task.elapsed or 1):,.0f}/s"
            bar.update(task.id, completed=done, total=total or None, detail=detail)

        yield update_bar


@contextmanager
def track_item_progress(label: str) -> Iterator[Callable[[str, int, int], None]]:
    with _open_progress_bar(label) as bar:

        def update_bar(stage: str, done: int, total: int) -> None:
            (task,) = bar.tasks
            if done < task.completed:
                bar.reset(task.id)
            detail = f"{done:,} of {total:,}"
            bar.update(task.id, description=to_single_line(stage), completed=done, total=total, detail=detail)

        yield update_bar


@contextmanager
def _open_progress_bar(label: str) -> Iterator[Progress]:
    console = Terminal(stderr=True).console
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=20),
        TaskProgressColumn(),
        TextColumn("{task.fields[detail]}", markup=False),
        TimeRemainingColumn(),
    )
    hidden = not console.is_terminal
    with Progress(*columns, console=console, transient=True, disable=hidden, redirect_stdout=False) as bar:
        bar.add_task(to_single_line(label), total=None, detail="starting")
        yield bar
