#!/usr/bin/env python3
"""Measures five-in-a-row engines side by side on the same positions, under exact five.

POSITIONS has a move list such as h8i9 at the start of each line. Engines take turns on each
position, in a fresh process, so that a noisy machine treats them alike. It reads the search
reports of pbrain-luffar and of Rapfi.
"""

import argparse
import re
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

OWN_REPORT = re.compile(r" n (\d+)() tm (\d+)")
RAPFI_REPORT = re.compile(r"Node (\d+)([KM]?) \| Time (\d+)ms")
WIN = re.compile(r"(ev|Eval) \+M")
MOVE = re.compile(r"\d+,\d+")
POINT = re.compile(r"([a-o])(\d+)")


@dataclass
class Search:
    nodes: int = 0
    milliseconds: int = 0
    # Seconds from the request until a win was first reported.
    proved_after: float | None = None


def board_block(moves: str) -> str:
    points = POINT.findall(moves)
    stones = (
        f"{ord(column) - ord('a')},{int(row) - 1},{1 + (len(points) - ply) % 2}\n"
        for ply, (column, row) in enumerate(points)
    )
    return f"BOARD\n{''.join(stones)}DONE\n"


def read_search(engine: subprocess.Popen[str], request: str) -> Search:
    assert engine.stdin and engine.stdout
    result, started = Search(), time.monotonic()
    print(request, end="", file=engine.stdin, flush=True)
    for line in engine.stdout:
        if MOVE.match(line):
            return result
        if report := OWN_REPORT.search(line) or RAPFI_REPORT.search(line):
            result.nodes = int(report[1]) * {"": 1, "K": 1000, "M": 1000_000}[report[2]]
            result.milliseconds = int(report[3])
        if result.proved_after is None and WIN.search(line):
            result.proved_after = time.monotonic() - started
    raise SystemExit(f"{engine.args!r} ended without a move")


def search(path: Path, moves: str, milliseconds: int) -> Search:
    pipe = subprocess.PIPE
    with subprocess.Popen([path.resolve()], stdin=pipe, stdout=pipe, text=True) as engine:
        limits = f"INFO timeout_match 0\nINFO timeout_turn {milliseconds}\nINFO max_memory 367001600\n"
        # A first, shallow search keeps start-up and allocation out of the measured one.
        read_search(engine, f"START 15\nINFO rule 1\n{limits}INFO max_depth 2\n{board_block('a1o15a15o1')}")
        result = read_search(engine, f"INFO max_depth 99\n{board_block(moves)}")
        engine.communicate("END\n")
    return result


def summary(searches: list[Search]) -> str:
    speed = sum(s.nodes for s in searches) / max(1, sum(s.milliseconds for s in searches)) / 1000
    times = [float("inf") if s.proved_after is None else 1000 * s.proved_after for s in searches]
    proved = sum(s.proved_after is not None for s in searches)
    return f"{speed:.2f} M nodes/s, {proved} of {len(searches)} wins proved, median {statistics.median(times):.0f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("positions", type=Path)
    parser.add_argument("engines", type=Path, nargs="+")
    parser.add_argument("--milliseconds", type=int, default=1000)
    args = parser.parse_args()
    lines = args.positions.read_text(encoding="utf-8-sig").lower().splitlines()
    positions = [line.split("\t")[0] for line in lines if POINT.match(line)]
    if not positions:
        raise SystemExit(f"{args.positions} holds no move list")
    rows = [[search(path, moves, args.milliseconds) for path in args.engines] for moves in positions]
    for path, searches in zip(args.engines, zip(*rows)):
        print(f"{path.name}: {summary(list(searches))}")


if __name__ == "__main__":
    main()
