"""Labels a file that has a position on each line: python label.py positions.txt > labels.jsonl"""

import itertools
import json
import sys

import ainthu

with ainthu.Engine() as engine, open(sys.argv[1], encoding="utf-8-sig") as file:
    names, positions = itertools.tee(line.strip() for line in file if line.strip())
    results = engine.analyze_many(positions, nodes=1000, return_exceptions=True)
    for moves, result in zip(names, results, strict=True):
        if isinstance(result, ainthu.RequestError):
            print(f"{moves}: {result}", file=sys.stderr)
        else:
            print(json.dumps({"moves": moves, "best": result.best, "wdl": result.wdl}))
