"""Ctrl-C in a study ends its simulating, and not the study: what is finished still becomes a result."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

Item = TypeVar("Item")


def leave_ctrl_c_to_parent() -> None:
    """For a worker process, which a terminal signals too. Its parent stops it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


class Interruption:
    def __init__(self) -> None:
        self.happened = False
        self._waiting = False

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Outside `until`, a first Ctrl-C is only noted. A program's own handler is left alone."""
        main = threading.current_thread() is threading.main_thread()
        ours = main and signal.getsignal(signal.SIGINT) is signal.default_int_handler
        if ours:
            signal.signal(signal.SIGINT, self._note)
        try:
            yield
        finally:
            if ours:
                signal.signal(signal.SIGINT, signal.default_int_handler)

    def until(self, items: Iterator[Item]) -> Iterator[Item]:
        """The items, up to Ctrl-C, which breaks into the wait for one."""
        try:
            while not self.happened:
                self._waiting = True
                item = next(items)
                self._waiting = False
                yield item
        except StopIteration:
            pass
        except KeyboardInterrupt:
            self.happened = True
        finally:
            self._waiting = False

    def _note(self, *_: Any) -> None:
        again, self.happened = self.happened, True
        if again or self._waiting:
            raise KeyboardInterrupt
