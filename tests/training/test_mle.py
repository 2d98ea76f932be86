import json
import re
from dataclasses import replace

import numpy as np
import pytest

from wordweave.models.bundle import Lexicon
from wordweave.models.errors import InputError
from wordweave.models.registry import Registry
from wordweave.models.request import Request
from wordweave.models.vectors import LONGEST_NGRAM, SHORTEST_NGRAM, WordVectors
from wordweave.training import mle
from wordweave.training.corpus import read_corpus
from wordweave.training.presets import LANGUAGE_MODEL_PRESETS

TINY = LANGUAGE_MODEL_PRESETS["tiny"]


@pytest.mark.parametrize("network", ["plain", "atto", "attin"])
def test_the_tiny_preset_learns(spacy_pipeline, toy_corpus, runner, data_dir, network):
    arguments = [
        "--corpus",
        toy_corpus,
        toy_corpus,
        "--out",
        data_dir / "toy",
        "--preset",
        "tiny",
        "--network",
        network,
    ]
    result = runner.invoke(args=["train", "bf-mle", *map(str, arguments)])
    assert result.exit_code == 0, result.output
    figures = json.loads(result.stdout)
    assert figures["forward"]["test_perplexity"] < 2.6  # the language's own is 2.0, and unigrams give 24
    assert figures["backward"]["test_perplexity"] < 3.2
    assert not (data_dir / "toy" / "unfinished").exists()
    assert Lexicon.load(data_dir / "toy").tags["reads"] == "VBZ"

    (sentence,) = Registry(data_dir).generate(Request.build("soup", generator="bf-mle@toy", seed=0)).sentences
    assert re.search(r"eats soup (at|in|near) ", sentence.text)


def test_a_character_bundle_writes_whole_keywords(spacy_pipeline, toy_corpus, data_dir):
    preset = replace(TINY, unit="character", architecture=replace(TINY.architecture, layers=2))
    preset = replace(preset, schedule=replace(TINY.schedule, epochs=2))
    mle.train_bf_mle(read_corpus([toy_corpus], 0), data_dir / "letters", preset, seed=0)
    registry = Registry(data_dir)
    for generator, keywords in (("bf-mle@letters", ["river"]), ("dba@letters", ["read", "東京"])):
        (sentence,) = registry.generate(Request.build(keywords, generator=generator, seed=0)).sentences
        assert all(re.search(rf"\b{keyword}\b", sentence.text, re.IGNORECASE) for keyword in keywords)


def test_a_run_resumes_and_never_overwrites(spacy_pipeline, toy_corpus, tmp_path, monkeypatch):
    corpus, out = read_corpus([toy_corpus], 0), tmp_path / "bundle"
    preset = replace(TINY, schedule=replace(TINY.schedule, epochs=0.5))

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setitem(mle.DIRECTIONS, "forward", interrupt)
        mle.train_bf_mle(corpus, out, preset, seed=0)
    assert "bf-mle@bundle" not in [generator["name"] for generator in Registry(tmp_path).describe()]
    with pytest.raises(InputError, match="unfinished run with another seed"):
        mle.train_bf_mle(corpus, out, preset, seed=1)

    monkeypatch.setattr(mle, "prepare", interrupt)  # done already
    assert mle.train_bf_mle(corpus, out, preset, seed=0).figures["forward"]["steps"] > 0
    with pytest.raises(InputError, match="already holds a bundle"):
        mle.train_bf_mle(corpus, out, preset, seed=0)
    with pytest.raises(InputError, match="not an empty folder"):
        mle.train_bf_mle(corpus, tmp_path, preset, seed=0)


def test_vectors_for_unseen_words_are_gensims():
    from gensim.models import FastText

    sentences = [["the", "café", "opens"], ["the", "shop", "closes"]] * 5
    model = FastText(sentences, vector_size=8, bucket=97, min_n=SHORTEST_NGRAM, max_n=LONGEST_NGRAM, workers=1).wv
    vectors = WordVectors(model.index_to_key, model.vectors, model.vectors_ngrams)
    for word in ("shop", "shops", "cafés", "東京"):
        np.testing.assert_allclose(vectors[word], model.get_vector(word, norm=True), atol=1e-5)
