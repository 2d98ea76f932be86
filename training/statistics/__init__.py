"""Votes to figures: a pandas table in, plain records out."""

from wordweave.training.statistics.analysis import analyse
from wordweave.training.statistics.records import Results

__all__ = ["Results", "analyse"]
