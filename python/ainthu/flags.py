"""The commands' flags, as keyword arguments. `ainthu COMMAND --help` describes each."""

from collections.abc import Sequence
from os import PathLike
from typing import TypeAlias, TypedDict

Cells: TypeAlias = str | Sequence[str]
Path: TypeAlias = str | PathLike[str]
#: Seconds, or text such as "100ms".
Time: TypeAlias = float | str


class PositionFlags(TypedDict, total=False):
    file: Path
    index: int
    line: int
    ply: int
    encoding: str
    game: str
    rule: str
    size: int | str
    row: int
    wrap: bool
    misere: bool
    stones: int
    rows: str
    black: Cells
    white: Cells
    to_move: str


class ShowFlags(PositionFlags, total=False):
    svg: Path
    overwrite: bool


class SearchFlags(PositionFlags, total=False):
    time: Time
    nodes: int
    threads: int
    overwrite: bool


class AnalyzeFlags(SearchFlags, total=False):
    depth: int
    lines: int
    distinct: bool
    exclude: Cells
    balance: int
    target: int
    policy: bool
    strength: int
    seed: int
    svg: Path
    book: Path
    evaluator: str
    weights: Path


class SolveFlags(SearchFlags, total=False):
    kind: str
    proof: Path
    count: bool
    all: bool
    book: Path
    work: Path
    shard: str
    memory: int


class ReviewFlags(SearchFlags, total=False):
    opening: str
    html: Path
    sgf: Path
    evaluator: str
    weights: Path


class DecisionFlags(SearchFlags, total=False):
    choices: Cells
    near: str
    depth: int
    lines: int
    seed: int
    evaluator: str
    weights: Path
