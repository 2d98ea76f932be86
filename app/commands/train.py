"""`train`: a corpus to a bundle."""

import json
import math
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import click
from flask import current_app

from wordweave.models.architecture import Form
from wordweave.models.errors import UnavailableError
from wordweave.models.fluent.base import base_folder
from wordweave.models.fluent.pull import base_is_ready
from wordweave.training.corpus import Corpus, read_corpus
from wordweave.training.presets import ADAPTER_PRESETS, LANGUAGE_MODEL_PRESETS, AdapterPreset, LanguageModelPreset

Recipe = Callable[..., dict[str, Any]]


@click.group()
def train() -> None:
    """Train a bundle on your own sentences."""


def _positive(_context: click.Context, _option: click.Parameter, value: float | None) -> float | None:
    if value is not None and not 0 < value < math.inf:
        raise click.BadParameter("give a number above 0.")
    return value


def recipe(name: str, presets: dict[str, Any]) -> Callable[[Recipe], click.Command]:
    """Make a subcommand with the options that every recipe takes. It prints the figures that the function returns."""

    def decorate(function: Recipe) -> click.Command:
        def run(
            corpus: tuple[Path, ...],
            more: tuple[Path, ...],
            preset: str,
            epochs: float | None,
            minutes: float | None,
            **options: Any,
        ) -> None:
            chosen = presets[preset]
            schedule = replace(chosen.schedule, epochs=epochs or chosen.schedule.epochs, minutes=minutes)
            figures = function(
                read_corpus(corpus + more, options["seed"]), replace(chosen, schedule=schedule), **options
            )
            click.echo(json.dumps(figures, indent=2))

        path = click.Path(path_type=Path)
        parameters = [
            click.Option(
                ["--corpus"], type=path, metavar="FILE...", multiple=True, required=True, help="One sentence a line."
            ),
            click.Argument(["more"], type=path, nargs=-1, metavar=""),  # the files after --corpus's first
            click.Option(
                ["--out"], type=path, metavar="DIR", required=True, help="A new folder, or an unfinished run to resume."
            ),
            click.Option(["--preset"], type=click.Choice(list(presets)), default="laptop", show_default=True),
            click.Option(
                ["--epochs"], type=float, callback=_positive, help="Passes over the corpus, in place of the preset's."
            ),
            click.Option(["--minutes"], type=float, callback=_positive, help="Shorten the training to fit this time."),
            click.Option(["--seed"], type=click.IntRange(0, 2**31 - 1), default=0, show_default=True),
        ]
        command = click.Command(name, callback=run, params=parameters, help=function.__doc__)
        train.add_command(command)
        return command

    return decorate


@click.option("--network", type=click.Choice(get_args(Form)), help="Where attention enters the LSTM.  [default: attin]")
@recipe("bf-mle", LANGUAGE_MODEL_PRESETS)
def bf_mle(corpus: Corpus, preset: LanguageModelPreset, out: Path, seed: int, network: Form | None) -> dict[str, Any]:
    """Backward and forward LSTMs, by maximum likelihood."""
    from wordweave.training.mle import train_bf_mle

    architecture = replace(preset.architecture, form=network or preset.architecture.form)
    return train_bf_mle(corpus, out, replace(preset, architecture=architecture), seed).figures


@recipe("adapter", ADAPTER_PRESETS)
def adapter(corpus: Corpus, preset: AdapterPreset, out: Path, seed: int) -> dict[str, Any]:
    """An adapter for fluent's pretrained model, which `pull fluent` must have fetched."""
    from wordweave.training.adapter import train_adapter

    data_dir = current_app.config["WORDWEAVE_DATA"]
    if not base_is_ready(data_dir):
        raise UnavailableError(
            "An adapter needs the pretrained model, a download of about 1 GB: run `wordweave pull fluent`."
        )
    return train_adapter(corpus, out, preset, seed, base_folder(data_dir)).figures
