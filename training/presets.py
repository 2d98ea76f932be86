"""Model sizes and schedules by name. Nothing here imports torch, so the command line can list them cheaply."""

from dataclasses import dataclass

from wordweave.models.architecture import Architecture
from wordweave.models.vocabulary import Unit


@dataclass(frozen=True)
class Schedule:
    epochs: float
    batch_size: int
    learning_rate: float
    weight_decay: float = 0.0
    minutes: float | None = None  # if set, the schedule is compressed to end within this time


@dataclass(frozen=True)
class LanguageModelPreset:
    unit: Unit
    vocabulary_size: int
    architecture: Architecture
    schedule: Schedule
    vector_size: int
    vector_epochs: int
    ngram_buckets: int


@dataclass(frozen=True)
class AdapterPreset:
    rank: int
    schedule: Schedule
    dev_sentences: int


LANGUAGE_MODEL_PRESETS = {
    "tiny": LanguageModelPreset(
        "word", 2_000, Architecture("attin", 1, 48, 96, 16, 0.0, 500), Schedule(4, 32, 8e-3), 24, 5, 1_000
    ),
    "laptop": LanguageModelPreset(
        "word", 12_000, Architecture("attin", 1, 256, 512, 64, 0.1, 1_500), Schedule(3, 128, 3e-3, 0.05), 64, 8, 16_000
    ),
    # Liu et al.'s sizes for their review corpus and their Chinese one, with Latif et al.'s FastText settings.
    "published-words": LanguageModelPreset(
        "word",
        10_000,
        Architecture("attin", 1, 1024, 1024, 1024, 0.5, 10_000),
        Schedule(30, 128, 1e-3),
        300,
        30,
        50_000,
    ),
    "published-characters": LanguageModelPreset(
        "character",
        10_000,
        Architecture("attin", 2, 1024, 1024, 1024, 0.5, 10_000),
        Schedule(30, 128, 1e-3),
        300,
        30,
        50_000,
    ),
}
ADAPTER_PRESETS = {
    "tiny": AdapterPreset(4, Schedule(0.25, 16, 2e-3), 16),
    "laptop": AdapterPreset(16, Schedule(1, 32, 1e-3), 256),
}
