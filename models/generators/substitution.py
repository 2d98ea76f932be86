"""`verb-substitution` (Latif et al.): write around the verb, then let each other keyword replace its nearest word."""

from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from wordweave.models.generators.backward_forward import BackwardForward
from wordweave.models.generators.drafting import Attempt, Draft
from wordweave.models.generators.lstm import Lstms
from wordweave.models.generators.spelling import Spelling
from wordweave.models.inflection import tags_of
from wordweave.models.search.alphabet import Kind
from wordweave.models.search.constraints import Phrase, Tokens


class VerbSubstitution:
    def __init__(self, models: Lstms) -> None:
        self.models, self._around = models, BackwardForward(models)

    def draft(self, attempt: Attempt) -> list[Draft]:
        request = attempt.request
        spelling = Spelling(self.models.speller, request)
        verb = max(range(len(request.keywords)), key=lambda index: self._verb_likeness(request.keywords[index]))
        others = [index for index in range(len(request.keywords)) if index != verb]
        vectors = [self.models.speller.lexicon.vectors.table(request.keywords[i].split()).mean(axis=0) for i in others]
        phrases = [spelling.phrases[index][0] for index in others]

        limits = attempt.limits(spelling, usual_minimum=request.keyword_words + len(others) + 4)
        growth = sum(sum(phrase.words) - 1 for phrase in phrases)  # a phrase takes the place of one word
        least = max(limits.min_words, request.keyword_words) - growth
        limits = replace(limits, min_words=least, max_words=limits.max_words - growth)
        sentences = [
            substituted
            for frame in self._around.grow(spelling.phrases[verb], limits, attempt)
            if (substituted := self._substitute(frame.tokens, spelling.phrases[verb], phrases, vectors))
        ]
        scores = self.models.forward.scores(sentences) if sentences else []
        drafts = [Draft(spelling.write(tokens), score, tokens) for tokens, score in zip(sentences, scores, strict=True)]
        return sorted(drafts, key=lambda draft: -draft.score)

    def _verb_likeness(self, keyword: str) -> tuple[bool, bool]:
        """Whether it is usually a verb, and whether it can be one."""
        word = keyword.split()[0]
        return self.models.speller.tag(word).startswith("VB"), any(tag.startswith("VB") for tag in tags_of(word))

    def _substitute(
        self, frame: Tokens, verb: list[Phrase], keywords: list[Phrase], vectors: list[np.ndarray]
    ) -> Tokens | None:
        """Give each keyword a word of its own, for the greatest total cosine. The verb and punctuation are spared."""
        alphabet = self.models.speller.alphabet
        spared = next(
            range(start, start + len(form.tokens))
            for start in range(len(frame))
            for form in verb
            if frame[start : start + len(form.tokens)] == form.tokens
        )
        places = [
            place
            for place, token in enumerate(frame)
            if alphabet.kinds[token] is Kind.WORD and place not in spared and not alphabet.joins[frame[place + 1]]
        ]
        if len(places) < len(keywords):
            return None
        pieces: list[Tokens] = [(token,) for token in frame]
        if keywords:
            cosines = np.stack(vectors) @ self.models.speller.vectors[[frame[place] for place in places]].T
            for keyword, place in zip(*linear_sum_assignment(cosines, maximize=True), strict=True):
                pieces[places[place]] = keywords[keyword].tokens
        return tuple(token for piece in pieces for token in piece)
