"""Each generator's warm median time for one sentence, at 1 to 8 keywords from held-out sentences.

python benchmarks/generator_speed.py tatoeba_wide.txt
"""

import argparse
import statistics
import time
from pathlib import Path

from held_out import keyword_sets

from wordweave.models import generate, generators


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--each", type=int, default=15, help="sets for each keyword count")
    arguments = parser.parse_args()
    sets = [keywords for keywords, _ in keyword_sets(arguments.corpora, list(range(1, 9)), arguments.each)]
    print("median milliseconds at 1 to 8 keywords")
    for generator in (generator for generator in generators() if generator["ready"]):
        name, medians = generator["name"], []
        generate("warm", generator=name)
        for count in range(1, generator["supports"]["max_keywords"] + 1):
            times = []
            for seed, keywords in enumerate(keywords for keywords in sets if len(keywords) == count):
                started = time.perf_counter()
                generate(keywords, generator=name, seed=seed)
                times.append(time.perf_counter() - started)
            medians.append(statistics.median(times))
        print(f"{name:18}", *(f"{1000 * median:5.0f}" for median in medians))


if __name__ == "__main__":
    main()
