"""How often the 95% intervals hold the truth, and how often equal systems get a winner. Seeded; raters are simulated.

python benchmarks/interval_coverage.py [--studies N]
"""

import argparse
from itertools import combinations

import numpy as np
from scipy.special import ndtr
from simulated_votes import simulated_votes

from wordweave.training.statistics import analyse, bradley_terry
from wordweave.training.statistics.clustering import LEVEL, holm
from wordweave.training.statistics.simulation import (
    Layout,
    Population,
    analyse_scores,
    deal,
    simulate_scores,
    to_scores,
)

MARGIN = 0.3
USUAL = Population(item_sd=1, rater_sd=0.3, ties=0.2)
DESIGNS = {  # items, raters, votes a pair
    "50 items x 50 raters": ((50, 50, 50), USUAL),
    "20 items x 5 raters": ((20, 5, 5), USUAL),
    "50 items, 3 votes a pair, 30 raters": ((50, 30, 3), USUAL),
    "100 items x 3 raters": ((100, 3, 3), USUAL),
    "200 items, 1 vote a pair, 10 raters": ((200, 10, 1), USUAL),
    "50 x 50, no ties": ((50, 50, 50), Population(1, 0.3, 0)),
    "50 x 50, independent votes": ((50, 50, 50), Population(0, 0, 0.2)),
    "20 x 5, rater effects 1, item effects 0.3": ((20, 5, 5), Population(0.3, 1, 0.2)),
}
BATCH = 200


def naive_error(scores):
    return scores.std(axis=1, ddof=1) / np.sqrt(scores.shape[1])


def coverage(layout: Layout, population: Population, studies: int, random) -> tuple[float, float]:
    """The shares of our intervals, and of those that take votes as independent, that hold the true margin."""
    held = []
    for done in range(0, studies, BATCH):
        scores = simulate_scores(population, layout, MARGIN, min(BATCH, studies - done), random)
        margins = analyse_scores(layout, scores)
        ours = (margins.low <= MARGIN) & (margins.high >= MARGIN)
        held.append([ours, np.abs(margins.mean - MARGIN) <= 1.96 * naive_error(scores)])
    return tuple(np.concatenate(held, axis=1).mean(1))


def false_winners(layout: Layout, population: Population, studies: int, random) -> tuple[float, float]:
    """The shares of studies of four equal systems that declare any winner, with Holm's correction both times."""
    first, second = np.array(list(combinations(range(4), 2))).T
    declared = []
    for done in range(0, studies, BATCH):
        size = min(BATCH, studies - done)
        quality = sum(  # (studies, systems, votes)
            random.normal(0, deviation / 2**0.5, (size, 4, index.max() + 1))[..., index]
            for index, deviation in ((layout.item, population.item_sd), (layout.rater, population.rater_sd))
        )
        lead = (quality[:, first] - quality[:, second]).reshape(size * 6, -1)
        scores = to_scores(lead + random.standard_normal(lead.shape), population)
        naive = 2 * ndtr(-np.abs(scores.mean(1)) / naive_error(scores))
        declared.append([(holm(p.reshape(size, 6)) < LEVEL).any(1) for p in (analyse_scores(layout, scores).p, naive)])
    return tuple(np.concatenate(declared, axis=1).mean(1))


def strength_coverage(design, studies: int) -> float:
    """The truth is the Bradley-Terry fit to the population's own shares of wins and ties."""
    qualities = np.array([0, 0.2, 0.5, 1])
    shares = np.array([[USUAL.shares(a - b) for b in qualities] for a in qualities])
    wins = (1 + shares[..., 0] - shares[..., 1]) / 2 * (1 - np.eye(4))
    truth = {f"system {i}": value for i, value in enumerate(bradley_terry.strengths(bradley_terry.fit(wins)))}
    systems = (
        system for seed in range(studies) for system in analyse(simulated_votes(*design, qualities, seed)).systems
    )
    return np.mean([s.bradley_terry_ci[0] <= truth[s.name] <= s.bradley_terry_ci[1] for s in systems])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=4000, help="for each design; a twentieth of it for strengths")
    studies = parser.parse_args().studies
    print(f"{studies:,} simulated studies a design. The true margin is {MARGIN}, or 0 when counting false winners.")
    print(f"{'':44}{'covered':>8}{'naive':>8}{'false winner':>14}{'naive':>8}")
    for seed, (name, (design, population)) in enumerate(DESIGNS.items()):
        random = np.random.default_rng(seed)
        layout = deal(*design, random)
        held, declared = (measure(layout, population, studies, random) for measure in (coverage, false_winners))
        print(f"{name:44}{held[0]:8.1%}{held[1]:8.1%}{declared[0]:14.1%}{declared[1]:8.1%}", flush=True)
    print(f"Bradley-Terry intervals that hold the true strength, in {studies // 20} studies of four systems:")
    for name, (design, _) in list(DESIGNS.items())[:3]:
        print(f"{name:44}{strength_coverage(design, studies // 20):8.1%}", flush=True)


if __name__ == "__main__":
    main()
