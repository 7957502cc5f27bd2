"""The commands' results. Each field is the one of that name in the command's JSON."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from .service import Json


@dataclass(kw_only=True)
class Line:
    """A move, and what it is worth to the side that plays it."""

    best: str
    score: int
    #: The chances of a win, a draw and a loss, unless the game's scores do not say them.
    wdl: tuple[float, float, float] | None
    #: "win" and "loss" are proved.
    result: str
    pv: list[str]
    win_chance: float | None = None
    draw_chance: float | None
    distance: int | None

    def __post_init__(self) -> None:
        if self.wdl is not None:
            win, draw, loss = self.wdl
            self.wdl = win, draw, loss


@dataclass(kw_only=True)
class Analysis(Line):
    """The best line, with all that were asked for in `lines`."""

    solved: bool
    depth: int
    nodes: int
    time_ms: int
    time_us: int
    lines: list[Line] = field(repr=False)
    rows: str | None = None
    policy: dict[str, float] | None = field(default=None, repr=False)
    #: Whether it was stopped before its limits.
    stopped: bool = False

    @classmethod
    def from_json(cls, json: Json) -> Self:
        json["lines"] = [Line(**line) for line in json["lines"]]
        return cls(**json)


@dataclass(kw_only=True)
class Decision:
    """A choice under an opening rule, with its score for the player who makes it."""

    choice: str
    score: int
    points: float
    own_score: int | None = None


@dataclass(kw_only=True)
class Solution:
    result: str
    best: str | None
    line: list[str]
    distance: int | None
    nodes: int
    time_ms: int
    kind: str | None = None
    games: int | None = None
    #: With `all=True`: the result of each move.
    moves: dict[str, str] | None = None
    rows: str | None = None
    stopped: bool = False

    @classmethod
    def from_json(cls, json: Json) -> Self:
        if "moves" in json:
            json["moves"] = {it["move"]: it["result"] for it in json["moves"]}
        return cls(**json)


@dataclass(kw_only=True)
class MoveReview:
    ply: int
    colour: str
    move: str
    mark: str | None
    lost: bool
    opening: bool
    score: int
    win_chance: float
    result: str
    reply: list[str]
    best: str
    best_score: int
    best_win_chance: float
    best_result: str
    line: list[str]
    rows: str


@dataclass(kw_only=True)
class Board:
    """A position. `print` draws it, and so does a notebook."""

    game: str
    #: "ongoing", "draw", or the winner: "first" or "second".
    status: str
    reason: str | None
    to_move: str
    moves: list[str]
    opening: str | None
    #: None on a board without edges.
    legal: list[str] | None = field(default=None, repr=False)
    fouls: list[str] = field(default_factory=list)
    points: list[int] | None = None
    rule: str | None = None
    size: str | None = None
    rows: str | None = None
    _draw: Callable[[], Json] = field(repr=False, compare=False)

    @property
    def is_over(self) -> bool:
        return self.status != "ongoing"

    @cached_property
    def _drawings(self) -> Json:
        return self._draw()

    def svg(self) -> str:
        return str(self._drawings["svg"])

    def _repr_svg_(self) -> str:
        return self.svg()

    def __str__(self) -> str:
        return str(self._drawings["diagram"])
