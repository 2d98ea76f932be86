"""The kinds of generator, and what each supports. Nothing here loads a model."""

from dataclasses import dataclass

from wordweave.models.keywords import MAX_KEYWORDS
from wordweave.models.manifest import Manifest
from wordweave.models.request import Request


@dataclass(frozen=True)
class Method:
    name: str
    label: str
    description: str
    bundle_kind: str
    implementation: str  # a class that takes the loaded bundle
    max_keywords: int = MAX_KEYWORDS
    ordered: bool = True
    needs_words: bool = False  # as its tokens, not characters

    def runs_on(self, manifest: Manifest) -> bool:
        return manifest.kind == self.bundle_kind and not (self.needs_words and manifest.recipe.get("unit") != "word")

    def supports(self) -> dict[str, int | bool]:
        always = dict.fromkeys(("inflect", "avoid", "length", "variety"), True)
        return {"max_keywords": self.max_keywords, "ordered": self.ordered, **always}

    def objection(self, request: Request) -> str | None:
        """Why it cannot serve this request, if it cannot."""
        if len(request.keywords) > self.max_keywords:
            return f"takes one word or phrase, and that is {len(request.keywords)} keywords"
        if request.ordered and not self.ordered and len(request.keywords) > 1:
            return "cannot keep keywords in order"
        return None


# In order of preference: with no generator named, the first that is ready and able answers.
METHODS = (
    Method(
        "fluent",
        "Most natural",
        "A pretrained language model that knows a wide range of words and subjects.",
        "adapter",
        "wordweave.models.fluent.generator:Fluent",
    ),
    Method(
        "bf-mle",
        "Outwards from one keyword",
        "Writes backwards from your word or phrase to the start of the sentence, then forwards to its end.",
        "bf-mle",
        "wordweave.models.generators.backward_forward:BackwardForward",
        max_keywords=1,
    ),
    Method(
        "dba",
        "Left to right",
        "Writes from the start, and works each keyword in where it fits best.",
        "bf-mle",
        "wordweave.models.generators.dba:DynamicBeamAllocation",
    ),
    Method(
        "verb-substitution",
        "Around the verb",
        "Writes a sentence around your verb, then swaps the other keywords in for similar words.",
        "bf-mle",
        "wordweave.models.generators.substitution:VerbSubstitution",
        ordered=False,
        needs_words=True,
    ),
)
