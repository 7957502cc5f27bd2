"""Ainthu, a five-in-a-row engine, for scripts.

>>> with ainthu.Engine() as engine:
...     print(engine.analyze("h8 i9", rule="renju", nodes=100_000).best)
"""

from .engine import Engine
from .errors import AinthuError, EngineError, RequestError
from .results import Analysis, Board, Decision, Line, MoveReview, Solution
from .service import find_program

__all__ = [
    "AinthuError",
    "Analysis",
    "Board",
    "Decision",
    "Engine",
    "EngineError",
    "Line",
    "MoveReview",
    "RequestError",
    "Solution",
    "find_program",
]
