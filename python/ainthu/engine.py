"""The commands, as methods."""

import os
import warnings
import weakref
from collections import deque
from collections.abc import Callable, Generator, Iterable, Mapping
from functools import partial
from typing import Any, Literal, Self, TypeAlias, Unpack, overload

from .errors import RequestError
from .flags import AnalyzeFlags, Cells, DecisionFlags, Path, ReviewFlags, ShowFlags, SolveFlags
from .results import Analysis, Board, Decision, MoveReview, Solution
from .service import Json, Service, Ticket, find_program

#: Moves, or flags that take the place of those that all positions share.
Position: TypeAlias = Cells | Mapping[str, object]

#: The requests that `analyze_many` has under way. The service has room for more, and so for a stop.
AHEAD = 128


class Engine:
    """One `ainthu serve`, which threads may share. It ends when it is closed, or when we do.

    `threads` requests run at once, within `memory` megabytes. `program` is the `ainthu` to run in
    place of the package's own, and so is the environment's AINTHU_PROGRAM.

    A search's `on_progress` may return True to stop it.
    """

    def __init__(
        self, *, threads: int | None = None, memory: int | None = None, program: Path | None = None
    ) -> None:
        self._program = os.fspath(program or os.environ.get("AINTHU_PROGRAM") or find_program())
        given = {"threads": threads, "memory": memory}
        flags = [f"--{name}={value}" for name, value in given.items() if value is not None]
        self._service = Service([self._program, "serve", *flags])
        self._close = weakref.finalize(self, self._service.close)
        try:
            self._ask("show", {})
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._close()

    @property
    def pid(self) -> int:
        return self._service.process.pid

    def stop(self) -> None:
        """Has each search that is under way, in any thread, return what it has so far."""
        self._service.stop_all()

    def show(self, moves: Cells | None = None, **flags: Unpack[ShowFlags]) -> Board:
        """The legal moves, the fouls and the outcome."""
        # The board may be drawn after the caller has added to its list.
        request = {"moves": moves if moves is None or isinstance(moves, str) else [*moves], **flags}
        return Board(**self._ask("show", request), _draw=partial(_draw, self._program, request))

    def analyze(
        self,
        moves: Cells | None = None,
        *,
        on_progress: Callable[[Analysis], bool | None] | None = None,
        **flags: Unpack[AnalyzeFlags],
    ) -> Analysis:
        """The best moves."""

        def hear(progress: Json) -> bool | None:
            return on_progress(Analysis.from_json(progress)) if on_progress else None

        request = {"moves": moves, **flags}
        return Analysis.from_json(self._ask("analyze", request, hear if on_progress else None))

    def decisions(
        self, moves: Cells | None = None, *, opening: str, **flags: Unpack[DecisionFlags]
    ) -> list[Decision]:
        """What the player who must act under an opening rule may do, the best first."""
        valued = self._ask("analyze", {"moves": moves, "opening": opening, **flags})
        return [Decision(**decision) for decision in valued["decisions"]]

    def solve(
        self,
        moves: Cells | None = None,
        *,
        on_progress: Callable[[Json], bool | None] | None = None,
        **flags: Unpack[SolveFlags],
    ) -> Solution:
        """A proved win or loss, if there is one."""
        return Solution.from_json(self._ask("solve", {"moves": moves, **flags}, on_progress))

    def review(
        self,
        moves: Cells | None = None,
        *,
        on_progress: Callable[[Json], bool | None] | None = None,
        **flags: Unpack[ReviewFlags],
    ) -> list[MoveReview]:
        """A judgement of each move of a game."""
        reviews = self._ask("review", {"moves": moves, **flags}, on_progress)
        return [MoveReview(**review) for review in reviews]

    @overload
    def analyze_many(
        self,
        positions: Iterable[Position],
        *,
        return_exceptions: Literal[False] = False,
        **flags: Unpack[AnalyzeFlags],
    ) -> Generator[Analysis, None, None]: ...

    @overload
    def analyze_many(
        self,
        positions: Iterable[Position],
        *,
        return_exceptions: bool,
        **flags: Unpack[AnalyzeFlags],
    ) -> Generator[Analysis | RequestError, None, None]: ...

    def analyze_many(
        self,
        positions: Iterable[Position],
        *,
        return_exceptions: bool = False,
        **flags: Unpack[AnalyzeFlags],
    ) -> Generator[Analysis | RequestError, None, None]:
        """Analyses positions on every thread, and yields the results in order.

        It reads only a little ahead, so `positions` may be endless. A position that is refused
        raises its error, or with `return_exceptions` yields it.
        """
        if isinstance(positions, str):
            raise TypeError("positions must be several, so put this one in a list")
        tickets: deque[Ticket] = deque()

        def oldest() -> Analysis | RequestError:
            result: Analysis | RequestError
            try:
                result = Analysis.from_json(self._wait(tickets[0]))
            except RequestError as error:
                if not return_exceptions:
                    raise
                result = error
            tickets.popleft()
            return result

        try:
            for position in positions:
                own = position if isinstance(position, Mapping) else {"moves": position}
                tickets.append(self._service.send("analyze", {**flags, **own}))
                if len(tickets) == AHEAD:
                    yield oldest()
            while tickets:
                yield oldest()
        finally:
            for ticket in tickets:
                self._service.stop(ticket)

    def _ask(
        self,
        command: str,
        flags: Mapping[str, object],
        on_progress: Callable[[Json], bool | None] | None = None,
    ) -> Any:  # noqa: ANN401 - the command decides
        ticket = self._service.send(command, {**flags, "progress": True} if on_progress else flags)
        try:
            return self._wait(ticket, on_progress)
        finally:
            # It is still open after Ctrl-C, or an error in `on_progress`.
            self._service.stop(ticket)

    def _wait(
        self, ticket: Ticket, on_progress: Callable[[Json], bool | None] | None = None
    ) -> Any:  # noqa: ANN401
        while "progress" in (line := self._service.receive(ticket)):
            if on_progress and on_progress(line["progress"]) is True:
                self._service.stop(ticket)
        if "error" in line:
            raise RequestError(line["error"])
        for note in line.get("notes", ()):
            warnings.warn(note, stacklevel=4)
        if line.get("stopped") and isinstance(line["result"], dict):
            line["result"]["stopped"] = True
        return line["result"]


def _draw(program: str, request: Mapping[str, object]) -> Json:
    """A notebook often draws a board after its engine has closed, so this has one of its own."""
    with Engine(threads=1, program=program) as engine, warnings.catch_warnings(action="ignore"):
        drawn: Json = engine._ask("show", {**request, "svg": None, "drawings": True})
    return drawn
