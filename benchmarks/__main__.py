"""`bin/bench NAME` runs `benchmarks/NAME.py`, whose `run(data)` yields figures."""

import argparse
import sys
from importlib import import_module
from pathlib import Path

NAMES = [
    "accuracy",
    "adjudication",
    "agreement",
    "api",
    "coding",
    "faults",
    "files",
    "knowledge",
    "learned",
    "load",
    "managing",
    "neural",
    "refine",
    "scoring",
]

parser = argparse.ArgumentParser(prog="bin/bench", description="Print figures beside their targets.")
parser.add_argument("name", choices=NAMES)
parser.add_argument("--data", type=Path, help="a folder of real reviews and labels; see docs/benchmarks.md")
arguments = parser.parse_args()

missed = False
for figure in import_module(f"benchmarks.{arguments.name}").run(arguments.data):
    print(figure, flush=True)
    missed |= figure.missed
sys.exit(missed)
