#!/usr/bin/env python3
"""Runs the campaigns behind the table of contenders in results/README.md, and prints that table.

    scripts/contenders.py FOLDER [RNGCRUSH]

FOLDER keeps the records, so a second call goes on where the first stopped. PractRand's RNG_test must be on the PATH.
"""

import csv
import json
import subprocess
import sys
from pathlib import Path

# Each column's folder, heading and command.
CAMPAIGNS = [
    ("hunt", "`hunt`", "hunt --max-bytes 16GiB"),
    ("smallcrush", "SmallCrush", "smallcrush"),
    ("linearity", "linearity tests", "bigcrush --tests 68,71,80-81"),
    ("bigcrush", "BigCrush, one seed", "bigcrush --view lsb-bitrev --seed 987654"),
    ("practrand", "PractRand, one seed", "practrand --seed 987654 --max-bytes 64GiB"),
]


def run(*arguments):
    done = subprocess.run([rngcrush, *arguments], stdout=subprocess.PIPE, text=True)
    # Status 1 only says that a generator failed.
    if done.returncode not in (0, 1):
        sys.exit(f"{rngcrush} {' '.join(arguments)} ended with status {done.returncode}")
    return done.stdout


def size(count):
    unit = (count.bit_length() - 1) // 10
    return f"{count / 1024**unit:g} {['B', 'KiB', 'MiB', 'GiB', 'TiB'][unit]}"


def cell(source):
    if source["incomplete"]:
        sys.exit(f"{source['battery']} of {source['generator']} is incomplete")
    lengths = source["lengths"]
    if source["verdict"] not in ("systematic", "fail"):
        return source["verdict"] + (f", {size(lengths['passed'])}" if lengths else "")
    if lengths:
        at = " to ".join(dict.fromkeys(map(size, lengths["first_failure"])))
        return f"**fails** at {at}" + (", on some seeds" if lengths["passed"] else "")
    tests = sorted({int(found["test"]) for found in source["findings"] if found["verdict"] in ("systematic", "fail")})
    return "**fails** " + (", ".join(map(str, tests)) if len(tests) < 8 else f"{len(tests)} tests")


if len(sys.argv) not in (2, 3):
    sys.exit(__doc__)
folder = Path(sys.argv[1])
rngcrush = sys.argv[2] if len(sys.argv) == 3 else str(Path(__file__).parent.parent / "target/release/rngcrush")
folder.mkdir(parents=True, exist_ok=True)
if not (folder / "speed.csv").exists():
    (folder / "speed.csv").write_text(run("speed", "--format", "csv"))
timings = csv.DictReader((folder / "speed.csv").read_text().splitlines())
speed = {row["generator"]: row for row in timings if row["mode"] == "single"}

cells = {}
for name, _, command in CAMPAIGNS:
    summary = run(*command.split(), "--all", "--parallel", "--results", str(folder / name), "--format", "json")
    for source in json.loads(summary)["sources"]:
        cells.setdefault(source["generator"], []).append(cell(source))

print("| generator | cycles/B | GB/s |", " | ".join(heading for _, heading, _ in CAMPAIGNS), "|")
print("|---|--:|--:|" + "---|" * len(CAMPAIGNS))
for generator in sorted(cells, key=lambda generator: float(speed[generator]["ns_per_byte"])):
    cycles, nanoseconds = (float(speed[generator][column]) for column in ("cycles_per_byte", "ns_per_byte"))
    print(f"| {generator} | {cycles:.2f} | {1 / nanoseconds:.1f} |", " | ".join(cells[generator]), "|")
