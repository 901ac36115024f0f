"""A progress bar that shows in a terminal and in a notebook."""

from typing import Any


def progress(task: str, total: int, unit: str, delay: float = 0) -> Any:
    """A bar on standard error, which appears after `delay` seconds. Call its `update(count)`."""
    from tqdm import tqdm

    layout = "{desc}: |{bar:20}| {n:,} of {total:,} {unit}"
    return tqdm(desc=task, total=total, unit=unit, delay=delay, bar_format=layout)
