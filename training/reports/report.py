"""Everything that an export says about one study."""

from dataclasses import asdict, dataclass
from importlib.metadata import version
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from wordweave.training.statistics.records import Results

FORMAT = 1


@dataclass(frozen=True)
class Design:
    """How the votes were gathered, as far as a methods section needs it. `platform` may be `live`."""

    question: str
    ties: bool
    platform: str
    votes_per_pair: int
    pairs_per_rater: int
    baseline: str
    gold_pairs: int
    attention_checks: int
    max_failed_checks: int
    min_seconds: float
    sentences_sha256: str


class Identical(NamedTuple):
    """The number of items for which two systems wrote the same sentence, so that nobody was asked."""

    a: str
    b: str
    items: int


@dataclass(frozen=True)
class Report:
    """`design` is None for votes gathered elsewhere."""

    study: str
    results: "Results"
    design: Design | None = None
    identical: tuple[Identical, ...] = ()

    @property
    def signature(self) -> str:
        """How the figures were computed, in a form to quote."""
        return (
            f"wordweave:{version('wordweave')}|clusters:item+rater|variance:jackknife|correction:holm"
            f"|ties:half|resamples:{self.results.resamples}"
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "study": self.study,
            **self.results.to_dict(),
            "identical": [pair._asdict() for pair in self.identical],
            "design": self.design and asdict(self.design),
            "signature": self.signature,
        }
