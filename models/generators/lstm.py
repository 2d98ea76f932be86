"""A loaded backward/forward bundle, which all of its generators share."""

from pathlib import Path

from wordweave.models.bundle import Bundle
from wordweave.models.generators.spellers import ChineseSpeller, EnglishSpeller, LexiconSpeller
from wordweave.models.generators.step_models import LstmStepModel, SynchronousStepModel
from wordweave.models.manifest import Manifest


class Lstms:
    """A syn-B/F bundle has `synchronous`, and any other has `backward` and `forward`."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        bundle = Bundle.load(folder, manifest)
        self.speller: LexiconSpeller = (ChineseSpeller if manifest.language == "zh" else EnglishSpeller)(bundle.lexicon)
        self._networks = bundle.networks

    @property
    def backward(self) -> LstmStepModel:
        return LstmStepModel(self._networks["backward"])

    @property
    def forward(self) -> LstmStepModel:
        return LstmStepModel(self._networks["forward"])

    @property
    def synchronous(self) -> SynchronousStepModel:
        return SynchronousStepModel(self._networks["synchronous"])
