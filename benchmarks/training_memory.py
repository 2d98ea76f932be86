"""The peak memory of `train bf-mle` on 1.5 million sentences, from reading to the finished bundle. The target is 2 GB.

    python benchmarks/training_memory.py CORPUS [--preset laptop]

The corpus is made that large by putting random words of its own into copies of its sentences. Training is cut to a
minute, which is enough: a whole epoch's batches are built at its start. Linux only.
"""

import argparse
import random
import resource
import subprocess
import tempfile
from pathlib import Path

from live_server import WORDWEAVE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--sentences", type=int, default=1_500_000)
    parser.add_argument("--preset", default="laptop")
    options = parser.parse_args()
    lines, rng = options.corpus.read_text("utf-8").splitlines(), random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus.txt")
        with corpus.open("w", encoding="utf-8") as file:
            for index in range(options.sentences):
                first, *rest = lines[index % len(lines)].split()
                print(first, *rng.choice(lines).split()[-3:-1], *rest, file=file)
        arguments = ["--corpus", corpus, "--out", Path(folder, "bundle"), "--preset", options.preset, "--minutes", "1"]
        subprocess.run([WORDWEAVE, "train", "bf-mle", *arguments], check=True)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024
    print(f"{options.sentences:,} sentences, preset {options.preset}: at most {peak / 1e9:.2f} GB resident")


if __name__ == "__main__":
    main()
