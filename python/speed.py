"""Times the service through Python: python python/speed.py FILE.games [POSITIONS]

The positions are those of the training games in the file. It needs idle cores.
"""

import itertools
import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import ainthu

PROGRAM = os.environ.get("AINTHU_PROGRAM") or ainthu.find_program()
THREADS = 2
COUNT = int(sys.argv[2]) if len(sys.argv) > 2 else 10_000


def read_positions() -> Iterator[dict[str, object]]:
    with subprocess.Popen([PROGRAM, "convert", sys.argv[1]], stdout=subprocess.PIPE) as convert:
        for game in map(json.loads, convert.stdout or []):
            for search in game["searches"]:
                moves = " ".join(game["moves"][: search["ply"]])
                yield {"moves": moves, "rule": game["rule"], "size": game["size"]}


def peak_mb(engine: ainthu.Engine) -> str:
    status = Path(f"/proc/{engine.pid}/status").read_text()
    service = int(status.split("VmHWM:")[1].split()[0]) >> 10
    return f"{service} MB, and {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} in Python"


def time_each(name: str, request: Callable[[], object], times: int) -> None:
    request()
    started = time.perf_counter()
    for _ in range(times):
        request()
    print(f"{name}: {(time.perf_counter() - started) / times * 1000:.3f} ms")


def time_piped(request: dict[str, object], times: int) -> None:
    lines = (json.dumps(request) + "\n").encode() * times
    started = time.perf_counter()
    subprocess.run([PROGRAM, "serve"], input=lines, stdout=subprocess.DEVNULL, check=True)
    print(f"piped {request['command']}: {(time.perf_counter() - started) / times * 1000:.3f} ms")


sample = list(itertools.islice(read_positions(), 10_000))
with ainthu.Engine(threads=THREADS) as engine:
    for count in COUNT, 10 * COUNT:
        started = time.perf_counter()
        results = engine.analyze_many(itertools.islice(itertools.cycle(sample), count), nodes=1000)
        searching = sum(result.time_us for result in results) / 1e6 / THREADS
        passed = time.perf_counter() - started
        print(f"{count} positions: {passed:.2f} s, {passed / searching:.2f} times the searches'")
        print(f"  in {peak_mb(engine)}")

    small = "h8 i9 g9 i7 i8 g8 h10 j8 h9 j10"
    # No two of these stones are neighbours, so the game goes on.
    large = [f"{x}:{y}" for x in range(0, 100, 2) for y in range(0, 80, 2)]
    time_piped({"command": "show", "moves": small}, 20_000)
    time_each("show", lambda: engine.show(small), 5000)
    time_each("show, renju", lambda: engine.show(small, rule="renju"), 5000)
    time_each("show, 2,000 stones on 100x100", lambda: engine.show(large, size=100), 20)
    time_each("show, tic-tac-toe", lambda: engine.show("b2", game="tictactoe"), 2000)
    time_each("analyze 1 node", lambda: engine.analyze(small, nodes=1), 2000)
    time_each("analyze 1 node, policy", lambda: engine.analyze(small, nodes=1, policy=True), 2000)
    time_each("analyze 1 node, 100x100", lambda: engine.analyze(large, size=100, nodes=1), 20)
    rules = itertools.cycle(["freestyle", "renju", "caro"])
    time_each(
        "analyze 1 node, rules in turn",
        lambda: engine.analyze(small, rule=next(rules), nodes=1),
        300,
    )
    time_each(
        "analyze 1,000 nodes, connect4",
        lambda: engine.analyze("d", game="connect4", nodes=1000),
        200,
    )
    time_each("solve 1,000 nodes", lambda: engine.solve(small, nodes=1000), 500)
    time_each("solve 1,000 nodes, 100x100", lambda: engine.solve(large, size=100, nodes=1000), 20)
    time_each("review 10 moves, 1,000 nodes", lambda: engine.review(small, nodes=1000), 50)
    time_each(
        "review 200 moves, 100x100", lambda: engine.review(large[:200], size=100, nodes=1000), 1
    )
