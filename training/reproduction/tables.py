"""The tables that can be reproduced, with the figures that the papers print."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Table:
    title: str
    implementation: str  # a function of a lab and a scale
    language: str
    published_corpus: str
    columns: tuple[str, ...]  # what the page shows of each row
    published: dict[str, dict[str, float]] = field(default_factory=dict)  # our copy of Latif et al. lacks its tables
    is_latif: bool = False


def _figures(names: tuple[str, ...], rows: Mapping[str, tuple[float, ...]]) -> dict[str, dict[str, float]]:
    return {system: dict(zip(names, values, strict=True)) for system, values in rows.items()}


_HERE = "wordweave.training.reproduction"
_CSMC, _APRC, _SNLI = "CSMC's 1.34M", "APRC's 350,000", "SNLI's 451,000"
_FORWARD = ("dev_perplexity", "perplexity", "bleu_4")
_BLEUS = ("bleu_2", "bleu_3", "bleu_4", "self_bleu_2", "self_bleu_3", "self_bleu_4")
_LIU_1 = {
    "RNN-LM": (17.95, 18.15, 0.193),
    "attoRNN-LM": (16.18, 16.37, 0.219),
    "attinRNN-LM": (15.81, 16.07, 0.225),
}
_LIU_2 = {
    "B/F-LM": (0.799, 0.476, 0.190, 0.807, 0.498, 0.236),
    "BF-MLE": (0.798, 0.482, 0.203, 0.810, 0.516, 0.269),
    "BFGAN": (0.836, 0.543, 0.248, 0.852, 0.624, 0.399),
    "BFGAN-Mali": (0.829, 0.536, 0.246, 0.849, 0.617, 0.392),
    "BFGAN-rescale": (0.850, 0.574, 0.295, 0.849, 0.644, 0.445),
}
_LIU_3 = {
    "B/F-LM": (0.843, 0.653, 0.527, 0.924, 0.811, 0.680),
    "BF-MLE": (0.854, 0.665, 0.539, 0.925, 0.810, 0.681),
    "BFGAN": (0.920, 0.796, 0.672, 0.937, 0.837, 0.721),
    "BFGAN-Mali": (0.920, 0.803, 0.675, 0.936, 0.834, 0.717),
    "BFGAN-rescale": (0.926, 0.814, 0.698, 0.937, 0.840, 0.729),
}
_SAMPLED = ("bleu_4", "self_bleu_4", "perplexity")

TABLES = {
    "liu-1": Table(
        "Liu 1: where attention enters", f"{_HERE}.liu:table_1", "zh", _CSMC, _FORWARD[1:], _figures(_FORWARD, _LIU_1)
    ),
    "liu-2": Table(
        "Liu 2: BFGAN on Chinese", f"{_HERE}.liu:tables_2_and_3", "zh", _CSMC, _SAMPLED, _figures(_BLEUS, _LIU_2)
    ),
    "liu-3": Table(
        "Liu 3: BFGAN on reviews", f"{_HERE}.liu:tables_2_and_3", "en", _APRC, _SAMPLED, _figures(_BLEUS, _LIU_3)
    ),
    "latif-3": Table(
        "Latif 3: where to split",
        f"{_HERE}.latif:table_3",
        "en",
        _SNLI,
        ("keyword", "perplexity", "held_out_perplexity", "tokens"),
        is_latif=True,
    ),
    "latif-4": Table(
        "Latif 4: against CGMH",
        f"{_HERE}.latif:table_4",
        "en",
        _SNLI,
        ("keywords", "perplexity", "seconds", "tokens"),
        is_latif=True,
    ),
}
STUDY = "liu-4"
