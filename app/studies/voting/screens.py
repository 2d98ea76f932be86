"""What a rater is shown. Nothing here holds a system's name or a row's ID, so no template can leak one."""

import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from markupsafe import Markup, escape
from sqlalchemy import Connection

from wordweave.app.studies.protocol import Protocol
from wordweave.app.studies.voting.statements import run

PROLIFIC_EXIT = "https://app.prolific.com/submissions/complete?cc={code}"
SCRIPTS = {
    "ja": re.compile("[\u3040-\u30ff]"),
    "ko": re.compile("[\uac00-\ud7a3]"),
    "zh": re.compile("[\u4e00-\u9fff]"),
}
CONTENT = """
    SELECT item.prompt, item.keywords, a.text, a.spans, b.text, b.spans
    FROM pair JOIN sentence a ON a.id = pair.a_id JOIN sentence b ON b.id = pair.b_id JOIN item ON item.id = a.item_id
    WHERE pair.id = :pair"""


@dataclass(frozen=True)
class Cards:
    prompt: str
    keywords: Sequence[str]
    left: Markup
    right: Markup
    given_language: str = ""

    @property
    def language(self) -> str:
        """Han characters need a language, or a browser may draw them in another country's forms."""
        if self.given_language or self.left.isascii():
            return self.given_language
        return next(
            (tag for tag, script in SCRIPTS.items() if script.search(self.left) and script.search(self.right)), ""
        )


@dataclass(frozen=True)
class Feedback:
    choice: str
    better: str
    text: str


@dataclass(frozen=True)
class PairScreen:
    cards: Cards
    number: int
    total: int
    practice: bool = False
    feedback: Feedback | None = None


@dataclass(frozen=True)
class EndScreen:
    """`status` is finished, failed_checks, declined, paused, closed, busy or full."""

    status: str
    code: str = ""
    url: str = ""


def load_cards(connection: Connection, pair_id: int, flipped: bool, protocol: Protocol) -> Cards:
    [(prompt, keywords, a, a_spans, b, b_spans)] = run(connection, CONTENT, pair=pair_id)
    sides = [
        marked(text, json.loads(spans) if protocol.mark_keywords else ())
        for text, spans in ((a, a_spans), (b, b_spans))
    ]
    return Cards(prompt, json.loads(keywords), sides[flipped], sides[not flipped], protocol.language)


def marked(text: str, spans: Iterable[Sequence[int]]) -> Markup:
    """The text, escaped, with each span in a mark element."""
    parts, done = [], 0
    for start, end in sorted(map(tuple, spans)):
        if end > done:
            start = max(start, done)
            parts += [escape(text[done:start]), "<mark>", escape(text[start:end]), "</mark>"]
            done = end
    return Markup("".join([*parts, escape(text[done:])]))


def own_code(key: str) -> str:
    """A rater's own completion code. It tells nothing about their key."""
    return hashlib.sha256(f"code:{key}".encode()).hexdigest()[:8].upper()


def farewell(protocol: Protocol, status: str, key: str, platform_id: str | None) -> EndScreen:
    """The code and the way out for a rater who has finished, failed the checks or declined."""
    code = protocol.completion_code or own_code(key)
    if status == "failed_checks":
        code = protocol.failed_checks_code or code
    if status == "declined" and not (code := protocol.no_consent_code):
        return EndScreen(status)
    url = protocol.completion_url or (PROLIFIC_EXIT if protocol.platform == "prolific" else "")
    if status == "declined" and "{code}" not in url:
        url = ""  # it would credit them as having finished
    return EndScreen(status, code, url.replace("{code}", code).replace("{id}", quote(platform_id or "", safe="")))
