"""The `bf-mle` recipe: backward and forward language models by maximum likelihood."""

from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from wordweave.models.architecture import Architecture
from wordweave.models.bundle import Bundle, Lexicon
from wordweave.models.devices import best_device, has_fast_bfloat16
from wordweave.models.manifest import Manifest
from wordweave.models.network import LanguageModel
from wordweave.models.vocabulary import SPECIAL_COUNT
from wordweave.training.corpus import PARTS, Corpus
from wordweave.training.loop import Task, fit
from wordweave.training.prepared import Sentences
from wordweave.training.preparing import prepare
from wordweave.training.presets import LanguageModelPreset
from wordweave.training.progress import say
from wordweave.training.workspace import workspace

Batcher = Callable[[Sentences, int, np.random.Generator], list[np.ndarray]]
DIRECTIONS: dict[str, Batcher] = {"backward": Sentences.backward_batches, "forward": Sentences.forward_batches}


def train_bf_mle(corpus: Corpus, out: Path, preset: LanguageModelPreset, seed: int) -> Manifest:
    summary, device = corpus.summary(), best_device()
    with workspace(out, {"corpus": summary, "preset": asdict(preset), "seed": seed}) as work:
        if not (work / f"{PARTS[-1]}.safetensors").exists():
            prepare(corpus, preset, work, seed)
        lexicon = Lexicon.load(work)
        train, dev, test = (Sentences.load(work / f"{part}.safetensors") for part in PARTS)
        schedule = replace(preset.schedule, minutes=preset.schedule.minutes and preset.schedule.minutes / 2)
        say(f"Training on {device.type}: {len(train.ends):,} sentences, {len(lexicon.vocabulary):,} distinct tokens")

        networks, figures = {}, {}
        for direction, batcher in DIRECTIONS.items():
            torch.manual_seed(seed)
            network = networks[direction] = _new_network(preset.architecture, lexicon, train).to(device)
            task = _task(network, batcher, train, dev, schedule.batch_size, seed)
            end = fit(task, schedule, work / f"{direction}.checkpoint", f"The {direction} model", seed)
            figures[direction] = end.figures()

        Bundle(lexicon, **networks).save(out)
        recipe = {"seed": seed, "device": device.type, **asdict(preset)}
        manifest = Manifest("bf-mle", "en", recipe.pop("architecture"), recipe, summary, figures)
        stored = Bundle.load(out, manifest)  # the test figures are those of the 8-bit weights that users get
        for direction, batcher in DIRECTIONS.items():
            task = _task(getattr(stored, direction).to(device), batcher, train, test, schedule.batch_size, seed)
            figures[direction]["test_perplexity"] = round(task.perplexity(task.dev), 2)
        manifest.write(out)
    return manifest


def _new_network(architecture: Architecture, lexicon: Lexicon, train: Sentences) -> LanguageModel:
    """A network whose embeddings start from FastText's vectors and whose output starts from token frequencies."""
    network = LanguageModel(architecture, len(lexicon.vocabulary))
    vectors = torch.from_numpy(lexicon.vectors.table(lexicon.vocabulary.pieces[SPECIAL_COUNT:]))
    rotation = torch.nn.init.orthogonal_(torch.empty(vectors.shape[1], architecture.embedding))
    counts = torch.from_numpy(np.bincount(train.tokens, minlength=len(lexicon.vocabulary))) + 1
    counts[:SPECIAL_COUNT].clamp_(min=len(train.ends))
    with torch.no_grad():
        network.embedding.weight[SPECIAL_COUNT:].mul_(0.5).add_((vectors - vectors.mean(0)) @ rotation)
        network.bias.copy_((counts / counts.sum()).log())
        network.rare.bias.copy_(network.bias[network.shortlist :].logsumexp(0))
    return network


def _task(
    network: LanguageModel, batcher: Batcher, train: Sentences, held_out: Sentences, batch_size: int, seed: int
) -> Task[np.ndarray]:
    def loss(batch: np.ndarray) -> tuple[Tensor, int]:
        device = network.bias.device
        with torch.autocast(device.type, torch.bfloat16, enabled=network.training and has_fast_bfloat16(device)):
            return -network(torch.from_numpy(batch).to(device, torch.long)).sum(), int((batch[:, 1:] >= 0).sum())

    def epoch(number: int) -> list[np.ndarray]:
        return batcher(train, batch_size, np.random.default_rng([seed, number]))

    return Task(network, epoch, batcher(held_out, batch_size, np.random.default_rng(seed)), loss)
