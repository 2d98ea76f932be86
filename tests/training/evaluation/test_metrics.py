import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.translate.bleu_score import SmoothingFunction, sentence_bleu

from wordweave.training.evaluation.bleu import ORDERS, bleu, self_bleu
from wordweave.training.evaluation.figures import Answer, Scorer
from wordweave.training.evaluation.judges import Trigrams, perplexity, tokenize

sentences = st.lists(st.lists(st.sampled_from("abcd"), max_size=9), min_size=2, max_size=8)


def nltk(sample, references, order):
    return sentence_bleu(references, sample, (1 / order,) * order, SmoothingFunction().method1)


@given(sentences, sentences)
def test_bleu_and_self_bleu_equal_nltks(samples, references):
    for order in ORDERS:
        assert bleu(samples, references)[order] == pytest.approx(np.mean([nltk(s, references, order) for s in samples]))
        others = [nltk(sample, samples[:i] + samples[i + 1 :], order) for i, sample in enumerate(samples)]
        assert self_bleu(samples)[order] == pytest.approx(np.mean(others))


@pytest.mark.parametrize("context", [("", ""), ("the", "dog"), ("a", "dog"), ("zebra", "the"), ("dog", "zebra")])
def test_the_trigram_model_sums_to_one_with_one_unseen_word(context):
    corpus = ["The dog runs.", "The dog eats the bone.", "A cat runs, the dog runs!"]
    words = {token for sentence in corpus for token in tokenize(sentence)} | {" ", "zebra"}
    assert sum(Trigrams(corpus).probability((*context, word)) for word in words) == pytest.approx(1)


def test_the_judge_prefers_the_corpus_order_in_both_languages():
    judge = Trigrams(["The dog runs.", "The cat runs.", "我喜欢猫。", "我喜欢狗。"])
    assert perplexity(judge, ["The dog runs."]) < perplexity(judge, ["Runs dog the."]) / 2
    assert perplexity(judge, ["我喜欢猫。"]) < perplexity(judge, ["猫欢喜我。"]) / 2


def test_a_missing_keyword_and_a_refusal_both_count_against_coverage():
    answers = [Answer(["cat"], "The cat saw the cat.", 1), Answer(["cat"], "A category.", 2), Answer(["cat"], None, 9)]
    figures = Scorer(["The cat runs."], Trigrams(["The cat runs."])).figures(answers)
    expected = {"sets": 3, "coverage": 0.3333, "repetition": 0.5, "tokens": 4.5, "opening_bits": 1, "median_ms": 2000}
    assert figures.items() >= expected.items()
