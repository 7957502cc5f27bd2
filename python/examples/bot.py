"""A bot that plays renju against moves that are typed. It knows no rule of its own."""

import ainthu

moves: list[str] = []
with ainthu.Engine(threads=1) as engine:
    while not (board := engine.show(moves, rule="renju")).is_over:
        if board.to_move == "second":
            moves.append(engine.analyze(moves, rule="renju", strength=40, time=1).best)
        elif (move := input(f"{board}\nYour move: ").strip()) in (board.legal or []):
            moves.append(move)
    print(f"{board}\nThe game is over: {board.reason}.")
