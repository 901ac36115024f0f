"""Long work behind a widget: it runs in the background and gives way to the next input."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import Event

from melsim_core.search.threads import until
from melsim_core.ui.base import Message


class Worker:
    """Runs one job at a time. A new job cancels the one before, so the last input wins."""

    def __init__(self, message: Message) -> None:
        self._message, self._pool, self._cancel = message, ThreadPoolExecutor(1), Event()
        self._last: Future[None] | None = None

    def start(self, job: Callable[[Event], object]) -> None:
        """Run `job(cancel)`, which should return soon after `cancel` is set."""
        self.stop()
        self._cancel = Event()
        self._last = self._pool.submit(self._run, job, self._cancel)

    def stop(self) -> None:
        self._cancel.set()

    def wait(self, seconds: float | None = None) -> None:
        """Return when the latest job is done, or the time is up."""
        if self._last:
            wait([self._last], seconds)

    def _run(self, job: Callable[[Event], object], cancel: Event) -> None:
        try:
            if not cancel.is_set():
                with until(cancel):
                    job(cancel)
        except Exception as fault:  # a thread's error would otherwise be seen by nobody
            self._message.say(str(fault))
