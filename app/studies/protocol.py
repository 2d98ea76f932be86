"""A study's settings: one table of them, checked alike from a file, a form or the command line."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any
from urllib.parse import urlsplit

import tomli_w

from wordweave.app.studies import limits
from wordweave.models.errors import InputError

FORMAT = 1
PLATFORMS = ("link", "prolific", "other")
FROZEN = (
    *("question", "instructions", "ties", "baseline", "mark_keywords"),
    *("gold", "practice", "attention_checks", "attention_text", "max_failed_checks", "min_seconds"),
)
PATTERNS = {
    "language": r"([A-Za-z]{2,8}(-[A-Za-z0-9]{1,8})*)?",
    "id_parameter": r"[\w.-]{0,64}",
    **dict.fromkeys(("completion_code", "no_consent_code", "failed_checks_code"), r"[\w.-]{0,64}"),
}
INSTRUCTIONS = (
    "You will see two sentences at a time. Read both, then choose the one that answers the question better. "
    "Go by your own judgement."
)
ATTENTION = "To show that you are reading, please choose this sentence."
CONSENT = (
    "Taking part is voluntary, and you can stop at any time. We store your choices, how long each took, and your "
    "participant ID if your link carries one. Results may be published without anything that identifies you."
)


def setting(default: Any, description: str, low: float = 0, high: float = limits.MAX_TEXT_CHARACTERS) -> Any:
    """`low` and `high` bound a number, or the length of a text."""
    return field(default=default, metadata={"help": description, "range": (low, high)})


@dataclass(frozen=True)
class KnownPair:
    """A gold or practice pair, whose better sentence the researcher knows."""

    better: str
    worse: str
    keywords: str = ""
    prompt: str = ""
    feedback: str = ""


@dataclass(frozen=True)
class Protocol:
    title: str = setting("Compare sentences", "The heading that raters see.", 1, 200)
    question: str = setting("Which sentence is better?", "Asked above every pair.", 1, 500)
    instructions: str = setting(INSTRUCTIONS, "Shown before the first pair.")
    consent: str = setting(CONSENT, "What raters agree to by starting.")
    ties: bool = setting(True, "Raters may say that the two are equal.")
    mark_keywords: bool = setting(True, "Highlight the keywords in both sentences.")
    language: str = setting("", "The sentences' language tag, such as zh or ar, for fonts and screen readers.")
    baseline: str = setting("", "Compare this system against each of the rest, in place of all pairs.")
    votes_per_pair: int = setting(10, "Votes that each pair needs. An even number balances sides exactly.", 1, 100_000)
    pairs_per_rater: int = setting(50, "The most pairs that one rater judges, checks apart.", 1, 1_000_000)
    lease_minutes: float = setting(10, "How long a pair waits for its rater before others are offered it.", 0.01, 1440)
    attention_checks: int = setting(0, "Pairs for each rater in which one sentence says which to choose.", 0, 20)
    attention_text: str = setting(ATTENTION, "The sentence that says so.", 1, 500)
    max_failed_checks: int = setting(0, "Exclude a rater who fails more gold pairs and attention checks.", 0, 1000)
    min_seconds: float = setting(0, "Exclude a rater most of whose votes are faster. 0 turns this off.", 0, 600)
    platform: str = setting("link", "Where raters come from: link, prolific or other.")
    id_parameter: str = setting("", "On another platform, the link's parameter that holds the rater's ID.")
    completion_code: str = setting("", "Shown at the end. Without one, each rater gets a code of their own.")
    no_consent_code: str = setting("", "Shown to those who decline.")
    failed_checks_code: str = setting("", "Shown after two failed attention checks in a study of five minutes or more.")
    completion_url: str = setting("", "Where raters go at the end; {id} and {code} are filled in.", 0, 2000)
    signed_url: bool = setting(False, "Admit only links that Prolific has signed.")
    audience: str = setting("", "The aud claim of Prolific's signature. By default, the study's link.", 0, 2000)
    gold: tuple[KnownPair, ...] = setting((), "Pairs with a known answer, mixed in with the rest.")
    practice: tuple[KnownPair, ...] = setting((), "Pairs with a known answer, shown first and with feedback.")

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "Protocol":
        """Check every setting. Those left out take their defaults."""
        given = dict(values)
        if given.pop("format", FORMAT) != FORMAT:
            raise InputError(
                f"These settings are in format {values['format']!r}; this Wordweave reads format {FORMAT}."
            )
        if unknown := sorted(given.keys() - SETTINGS.keys()):
            raise InputError(f"There is no study setting called {unknown[0]!r}. They are: {', '.join(SETTINGS)}.")
        protocol = cls(**{name: _checked(name, value) for name, value in given.items()})
        protocol._check_platform()
        return protocol

    def to_dict(self) -> dict[str, Any]:
        values = asdict(self)
        for name in ("gold", "practice"):
            values[name] = [{key: text for key, text in pair.items() if text} for pair in values[name]]
        return {"format": FORMAT, **values}

    def to_toml(self) -> str:
        return tomli_w.dumps({name: value for name, value in self.to_dict().items() if value != []})

    def _check_platform(self) -> None:
        if self.platform not in PLATFORMS:
            raise InputError(f"platform must be one of {', '.join(PLATFORMS)}, not {self.platform!r}.")
        if self.platform == "prolific" and not self.completion_code:
            raise InputError("A Prolific study needs the completion_code that Prolific gave you.")
        if self.platform == "other" and not self.id_parameter:
            raise InputError("A study on another platform needs id_parameter: the link's parameter with the ID.")
        if self.signed_url and self.platform != "prolific":
            raise InputError("signed_url works only with the platform prolific.")
        if self.completion_url and not _is_web_address(self.completion_url):
            raise InputError("completion_url must be a web address that starts with https:// or http://.")


SETTINGS = {entry.name: entry for entry in fields(Protocol)}


def read_settings(data: bytes, name: str) -> dict[str, Any]:
    """The values in a settings file, not yet checked."""
    if len(data) > limits.MAX_SETTINGS_BYTES:
        raise InputError(f"{name} is larger than {limits.MAX_SETTINGS_BYTES // 1000} KB, the limit for settings.")
    try:
        return tomllib.loads(data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{name} is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not valid TOML: {error}.") from None


def _checked(name: str, value: Any) -> Any:
    entry = SETTINGS[name]
    low, high = entry.metadata["range"]
    if entry.type is bool:
        if not isinstance(value, bool):
            raise InputError(f"{name} must be true or false.")
        return value
    if entry.type in (int, float):
        if type(value) not in (int, entry.type) or not low <= value <= high:
            raise InputError(f"{name} must be a {'whole ' * (entry.type is int)}number from {low:,} to {high:,}.")
        return value
    if entry.type is not str:
        return _known_pairs(name, value)
    text = _text(name, value, high, required=low > 0)
    if name in PATTERNS and not re.fullmatch(PATTERNS[name], text):
        raise InputError(f"{name} cannot be {text[:80]!r}: use letters, digits and hyphens.")
    return text


def _text(name: str, value: Any, longest: int, required: bool) -> str:
    if not isinstance(value, str):
        raise InputError(f"{name} must be text, in quotes.")
    text = limits.check_text(value.replace("\r\n", "\n").strip(), name, longest)
    if required and not text:
        raise InputError(f"{name} cannot be empty.")
    return text


def _known_pairs(name: str, value: Any) -> tuple[KnownPair, ...]:
    if not isinstance(value, list | tuple) or len(value) > limits.MAX_KNOWN_PAIRS:
        raise InputError(f"{name} must be a list of at most {limits.MAX_KNOWN_PAIRS} pairs, each under [[{name}]].")
    keys = [entry.name for entry in fields(KnownPair)]
    pairs = []
    for number, pair in enumerate(value, 1):
        where = f"{name} pair {number}"
        if not isinstance(pair, dict) or pair.keys() - set(keys):
            raise InputError(f"{where} may hold only {', '.join(keys)}.")
        texts = {
            key: _text(f"{where}: {key}", pair.get(key, ""), limits.MAX_SENTENCE_CHARACTERS, key in ("better", "worse"))
            for key in keys
        }
        if texts["better"] == texts["worse"] or not (texts["keywords"] or texts["prompt"]):
            raise InputError(f"{where} needs keywords or a prompt, and two different sentences.")
        pairs.append(KnownPair(**texts))
    return tuple(pairs)


def _is_web_address(text: str) -> bool:
    try:
        parts = urlsplit(text)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.hostname) and not re.search(r"\s", text)
