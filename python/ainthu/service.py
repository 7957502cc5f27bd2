"""The process of `ainthu serve`, and the lines that go to it and come back."""

import contextlib
import importlib.metadata
import itertools
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TypeAlias

from .errors import EngineError

Json: TypeAlias = dict[str, Any]

#: How long a closed service has to finish its writing, in seconds.
GRACE = 2.0
#: With so many requests open, the reader rests for so many seconds between reads. Waking for each
#: line would take more from the searches than reading it does.
MANY = 64
REST = 0.004
#: These name files, which the service would look for in the folder that it was started in.
PATHS = frozenset({"file", "svg", "book", "weights", "proof", "work", "html", "sgf"})


def find_program(name: str = "ainthu") -> Path:
    """Where `ainthu` or `pbrain-ainthu` was installed with this package."""
    wanted = name + (".exe" if sys.platform == "win32" else "")
    with contextlib.suppress(importlib.metadata.PackageNotFoundError):
        for file in importlib.metadata.files("ainthu") or []:
            if file.name == wanted:
                return Path(file.locate()).resolve()
    raise EngineError(f"{name} was not installed with this package")


def _encode(key: str, value: object) -> object:
    if key == "time" and isinstance(value, int | float):
        return f"{value:.6f}s"
    if key in PATHS and isinstance(value, str | os.PathLike):
        is_link = isinstance(value, str) and "://" in value
        return value if is_link else os.path.abspath(value)
    return value


class Ticket:
    """A request that has been sent. Its lines are queued here, or None if no more will come."""

    __slots__ = ("id", "lines")

    def __init__(self, number: int) -> None:
        self.id = number
        self.lines: SimpleQueue[Json | None] = SimpleQueue()


class Service:
    """Any thread may send. A thread of its own reads, so that neither pipe can block the other."""

    def __init__(self, command: list[str]) -> None:
        self._owner = os.getpid()
        self._ids = itertools.count()
        self._open: dict[int, Ticket] = {}
        self._writing = threading.Lock()
        self._ending: str | None = None
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 - the reader closes it
        # In a group of its own it is spared the terminal's Ctrl-C, which stops only one request.
        # If we are killed, it sees its input end.
        try:
            self.process = subprocess.Popen(
                [*command, "--stop-at-eof"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._errors,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            self._errors.close()
            raise EngineError(f"cannot start {command[0]}: {error.strerror}") from error
        assert self.process.stdin
        assert self.process.stdout
        self._input, self._output = self.process.stdin, self.process.stdout
        self._reader = threading.Thread(target=self._read, name="ainthu", daemon=True)
        self._reader.start()

    def send(self, command: str, flags: Mapping[str, object]) -> Ticket:
        """The request may stay in a buffer until somebody has to wait."""
        if os.getpid() != self._owner:
            raise EngineError("an engine belongs to the process that made it")
        ticket = Ticket(next(self._ids))
        own = {"id": ticket.id, "command": command}
        # The id comes first, so that it is found even in a request that is too long.
        request = own | {key: _encode(key, value) for key, value in flags.items()} | own
        line = json.dumps(request).encode() + b"\n"
        self._open[ticket.id] = ticket
        # If the pipe is closed, the reader tells every open ticket, unless it already has.
        with self._writing, contextlib.suppress(OSError, ValueError):
            self._input.write(line)
        if self._ending is not None:
            self._open.pop(ticket.id, None)
            ticket.lines.put(None)
        return ticket

    def receive(self, ticket: Ticket) -> Json:
        if ticket.lines.empty():
            self._flush()
        line = ticket.lines.get()
        if line is None:
            raise EngineError(self._ending)
        return line

    def stop(self, ticket: Ticket) -> None:
        if ticket.id in self._open and os.getpid() == self._owner:
            self.send("stop", {"target": ticket.id})
            self._flush()

    def stop_all(self) -> None:
        for ticket in list(self._open.values()):
            self.stop(ticket)

    def close(self) -> None:
        if os.getpid() != self._owner:
            return
        self._ending = self._ending or "the engine is closed"
        with contextlib.suppress(OSError):
            self._input.close()
        try:
            self.process.wait(GRACE)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
        # The garbage collector may close it from any thread.
        if threading.current_thread() is not self._reader:
            self._reader.join()

    def _flush(self) -> None:
        with self._writing, contextlib.suppress(OSError, ValueError):
            self._input.flush()

    def _lines(self) -> Iterator[str]:
        rest = b""
        while chunk := os.read(self._output.fileno(), 1 << 16):
            whole, _, rest = (rest + chunk).rpartition(b"\n")
            yield from whole.decode().split("\n") if whole else ()
            if len(self._open) >= MANY and not rest:
                time.sleep(REST)

    def _read(self) -> None:
        with self._output, self._errors:
            try:
                for text in self._lines():
                    line = json.loads(text)
                    if "progress" in line:
                        self._open[line["id"]].lines.put(line)
                    else:
                        self._open.pop(line["id"]).lines.put(line)
            except (ValueError, KeyError, TypeError):
                # This is some other program.
                self.process.kill()
            code = self.process.wait()
            self._errors.seek(0)
            said = self._errors.read().decode(errors="replace").strip()
        self._ending = self._ending or f"the engine has ended with code {code}. {said}".strip()
        for ticket in list(self._open.values()):
            ticket.lines.put(None)
