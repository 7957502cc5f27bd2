"""The package, against the real program."""

import gc
import itertools
import json
import os
import re
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import ainthu
from ainthu import flags

EXAMPLES = Path(__file__).parents[1] / "examples"
WON = "h8 a1 i8 o1 h9 a15"


@pytest.fixture
def engine() -> Iterator[ainthu.Engine]:
    with ainthu.Engine(threads=2) as engine:
        yield engine


def is_running(pid: int) -> bool:
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


def test_each_command_gives_its_dataclass(engine: ainthu.Engine) -> None:
    board = engine.show(["h8", "a1", "i8", "a3", "j9", "a5", "j10", "a7"], rule="renju")
    assert (board.fouls, board.to_move, board.is_over) == (["j8"], "first", False)
    assert board.legal is not None
    assert len(board.legal) == 225 - 8 - 1

    analysis = engine.analyze("h8 i9", rule="renju", nodes=3000, lines=2, policy=True)
    assert analysis.wdl is not None
    assert sum(analysis.wdl) == pytest.approx(1)
    assert [line.best for line in analysis.lines].index(analysis.best) == 0
    assert analysis.policy is not None
    assert sum(analysis.policy.values()) == pytest.approx(1, abs=1e-4)
    assert engine.analyze("h8", time=0.01).depth > 0

    assert "swap" in [it.choice for it in engine.decisions("h8 h9 j9", opening="rif", nodes=50)]
    assert engine.solve(WON).result == "win"
    settled = engine.solve("a1 b2 c3", game="tictactoe", all=True, count=True)
    assert settled.moves is not None
    assert (settled.moves["a3"], settled.moves["a2"]) == ("loss", "draw")
    assert engine.analyze("b2", game="tictactoe").wdl == (0, 1, 0)
    assert engine.show("0:0", game="infinite").legal is None
    # Each side has an open three, and black gives the move away.
    assert engine.review("h8 h1 i8 i1 j8 j1 o15", nodes=3000)[-1].mark == "missed-win"


@pytest.mark.parametrize("command", ["show", "analyze", "solve", "review"])
def test_the_typed_flags_are_the_command_s(command: str) -> None:
    program = os.environ.get("AINTHU_PROGRAM") or ainthu.find_program()
    usage = subprocess.check_output([program, command, "-h"], text=True)
    named = {it.replace("-", "_") for it in re.findall(r"^ +--([\w-]+)", usage, re.MULTILINE)}
    typed = getattr(flags, f"{command.title()}Flags").__annotations__.keys()
    for_many_games = {"player", "colour", "result", "since", "until", "reaching", "all"}
    others = {"analyze": {"opening", "choices", "near"}, "review": for_many_games}.get(command, ())
    assert typed - {"file"} == named - {"moves", "json", "drawings", *others}


def test_an_error_is_an_exception_and_costs_nothing_else(engine: ainthu.Engine) -> None:
    with pytest.raises(ainthu.RequestError, match="h8 is already taken"):
        engine.analyze("h8 h8")
    with pytest.raises(ainthu.RequestError, match="256 KB"):
        engine.show("h8 " * 100_000)
    positions = ["h8", "z99", "h8 i9"]
    with pytest.raises(ainthu.RequestError, match="z99"):
        list(engine.analyze_many(positions, nodes=100))
    results = engine.analyze_many(positions, nodes=100, return_exceptions=True)
    assert [type(it) for it in results] == [ainthu.Analysis, ainthu.RequestError, ainthu.Analysis]
    with pytest.raises(ainthu.EngineError, match="needs --memory"):
        ainthu.Engine(memory=1)
    with pytest.raises(ainthu.EngineError, match="cannot start"):
        ainthu.Engine(program="no-such-program")


def test_many_are_lazy_in_order_and_the_same_as_alone(engine: ainthu.Engine) -> None:
    positions = [f"h8 {column}{row}" for column in "efg" for row in range(5, 12)]
    endless = itertools.cycle(positions)
    many = itertools.islice(engine.analyze_many(endless, nodes=500), 300)
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda it: engine.analyze(it, nodes=500).lines, positions))
    assert [it.lines for it in many] == list(itertools.islice(itertools.cycle(alone), 300))


def test_an_abandoned_iterator_frees_the_engine(engine: ainthu.Engine) -> None:
    slow: dict[str, object] = {"moves": "h8 i9", "time": "1h"}
    results = engine.analyze_many([{"moves": "h8", "nodes": 10}, *[slow] * 200])
    next(results)
    results.close()
    assert not engine.analyze("h8", nodes=10).stopped


def test_a_search_stops_by_callback_by_thread_and_by_ctrl_c() -> None:
    with ainthu.Engine(threads=1) as engine:
        result = engine.analyze("h8 i9", time="1h", on_progress=lambda it: it.depth >= 3)
        assert (result.stopped, result.depth >= 3) == (True, True)

        def from_a_thread(_: ainthu.Analysis) -> None:
            threading.Thread(target=engine.stop).start()

        assert engine.analyze("h8 i9", time="1h", on_progress=from_a_thread).stopped
        with pytest.raises(KeyboardInterrupt):
            engine.analyze(
                "h8", time="1h", on_progress=lambda _: signal.raise_signal(signal.SIGINT)
            )
        assert engine.solve(WON).result == "win"


def test_a_board_draws_itself_after_its_engine_has_closed() -> None:
    moves = ["h8", "i9"]
    with ainthu.Engine() as engine:
        board = engine.show(moves)
    moves.append("j10")
    assert board._repr_svg_().startswith("<svg")
    assert (str(board).count("X"), str(board).count("O")) == (1, 1)
    with pytest.raises(ainthu.EngineError, match="closed"):
        engine.show()


def test_a_file_is_found_from_the_present_folder_and_its_doubts_are_warnings(
    engine: ainthu.Engine, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(tmp_path)
    Path("a.sgf").write_text("(;B[hh])")
    with pytest.warns(UserWarning, match="freestyle is assumed"):
        assert engine.show(file="a.sgf").moves == ["h8"]


def test_a_dead_engine_is_an_error_and_no_hang(engine: ainthu.Engine) -> None:
    with pytest.raises(ainthu.EngineError, match="has ended"):
        engine.analyze("h8", time="1h", on_progress=lambda _: os.kill(engine.pid, signal.SIGKILL))
    with pytest.raises(ainthu.EngineError, match="has ended"):
        engine.show()


def test_no_process_outlives_its_engine_or_its_script() -> None:
    pid = ainthu.Engine().pid
    gc.collect()
    assert not is_running(pid)

    script = (
        "import ainthu, os; engine = ainthu.Engine(); print(engine.pid, flush=True); "
        "engine.analyze('h8', time='1h', on_progress=lambda _: os.kill(os.getpid(), 9))"
    )
    pid = int(subprocess.run([sys.executable, "-c", script], stdout=subprocess.PIPE).stdout)
    deadline = time.monotonic() + 60
    while is_running(pid):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_the_examples_work(tmp_path: Path) -> None:
    cells = "".join(f"{column}{row}\n" for row in (1, 15, 3, 13, 5) for column in "adgjm")
    bot = [sys.executable, str(EXAMPLES / "bot.py")]
    assert "white has five" in subprocess.check_output(bot, input=f"no\n{cells}", text=True)

    (tmp_path / "positions").write_text(f"h8 i9\n\nh8 h8\n{WON} j8 o15\n")
    label = [sys.executable, str(EXAMPLES / "label.py"), str(tmp_path / "positions")]
    labels = [json.loads(line) for line in subprocess.check_output(label).splitlines()]
    assert [it["wdl"] == [1, 0, 0] for it in labels] == [False, True]
