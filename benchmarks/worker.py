"""A library in a process of its own, which is suspended except while it answers a request.

Thread pools spin for a while after their last job. Suspension keeps them from taking cores from
the library whose turn comes next.
"""

from __future__ import annotations

import multiprocessing
import os
import signal
from multiprocessing.connection import Connection
from typing import Any

from benchmarks.timing import Bench


def _serve(connection: Connection, kind: type, name: str, threads: int, device: str) -> None:
    os.setpgid(0, 0)  # the system hangs up on a suspended group whose parent has died
    bench = kind(name, threads, device)
    while True:
        method, arguments = connection.recv()
        connection.send(getattr(bench, method)(*arguments))


class Worker:
    def __init__(self, name: str, threads: int, device: str, kind: type = Bench) -> None:
        self.name = name
        context = multiprocessing.get_context("spawn")
        self._connection, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, kind, name, threads, device))
        self._process.start()
        theirs.close()

    def ask(self, method: str, *arguments: object) -> Any:
        """Call a method of the process's `Bench`."""
        assert self._process.pid is not None
        try:
            os.kill(self._process.pid, signal.SIGCONT)
            self._connection.send((method, arguments))
            answer = self._connection.recv()
        except (EOFError, OSError):
            raise SystemExit(f"The process for {self.name} died in {method}{arguments}.") from None
        os.kill(self._process.pid, signal.SIGSTOP)
        return answer

    def close(self) -> None:
        self._process.kill()
        self._process.join()
