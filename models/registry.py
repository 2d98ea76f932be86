"""The one way in to every generator: finds bundles, chooses a generator for a request, loads it once."""

import pkgutil
import threading
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from wordweave.models.catalogue import METHODS, Method
from wordweave.models.errors import InputError, UnavailableError
from wordweave.models.fluent.pull import base_is_ready
from wordweave.models.manifest import MANIFEST, SHIPPED, Manifest
from wordweave.models.request import LANGUAGES, Request, Result


@dataclass(frozen=True)
class Entry:
    """One method on one bundle."""

    method: Method
    folder: Path
    manifest: Manifest
    shipped: bool
    ready: bool

    @property
    def name(self) -> str:
        return self.method.name if self.shipped else f"{self.method.name}@{self.folder.name}"


class Registry:
    """Shipped bundles, and those in the data folder or one folder below it. It looks afresh on every call."""

    def __init__(self, data_dir: Path) -> None:
        self.data_dir = Path(data_dir)
        self._loaded: dict[Path, tuple[Manifest, Any]] = {}
        self._loading = threading.Lock()

    def describe(self) -> list[dict[str, Any]]:
        return [
            {
                "name": entry.name,
                "label": entry.method.label + ("" if entry.shipped else f" ({entry.folder.name})"),
                "description": entry.method.description,
                "language": entry.manifest.language,
                "ready": entry.ready,
                "supports": entry.method.supports(),
            }
            for entry in self._scan()[0]
        ]

    def generate(self, request: Request) -> Result:
        from wordweave.models.generators.drafting import write_sentences

        entry = self._choose(request)
        request = replace(request, language=entry.manifest.language)
        generator = pkgutil.resolve_name(entry.method.implementation)(self._load(entry))
        return Result(request.keywords, entry.name, request.seed, write_sentences(generator, request))

    def warm(self) -> None:
        """Load the default generator, so that the first request does not wait for it."""
        self.generate(Request.build(["ready"], inflect=True, seed=0))

    def _scan(self) -> tuple[list[Entry], dict[str, UnavailableError]]:
        """Every generator in order of preference, and what is wrong with each bundle that cannot be read."""
        own = {
            path.parent.name: path.parent
            for depth in ("*/*", "*")
            for path in sorted(self.data_dir.glob(f"{depth}/{MANIFEST}"))
        }
        shipped = sorted(path.parent for path in SHIPPED.glob(f"*/{MANIFEST}"))
        entries, faults = [], {}
        for folder in (*shipped, *own.values()):
            try:
                manifest = Manifest.read(folder)
            except UnavailableError as error:
                faults[folder.name] = error
                continue
            ready = manifest.kind != "adapter" or base_is_ready(self.data_dir)
            entries += [
                Entry(method, folder, manifest, folder in shipped, ready)
                for method in METHODS
                if method.runs_on(manifest)
            ]
        return sorted(
            entries, key=lambda entry: (not entry.shipped, METHODS.index(entry.method), entry.manifest.language)
        ), faults

    def _choose(self, request: Request) -> Entry:
        entries, faults = self._scan()
        language = request.likely_language
        entries.sort(key=lambda entry: entry.manifest.language != language)
        able = [e for e in entries if e.ready and e.manifest.language == language and not e.method.objection(request)]
        if request.generator is None:
            if not able:
                raise InputError(f"No generator here writes {LANGUAGES[language]}.", "unsupported")
            return able[0]

        entry = next((entry for entry in entries if entry.name == request.generator), None)
        if entry is None:
            names = ", ".join(dict.fromkeys(entry.name for entry in entries))
            unknown = InputError(
                f"There is no generator {request.generator[:60]!r}. Choose from {names}.", "unknown_generator"
            )
            raise faults.get(request.generator.partition("@")[2], unknown)
        instead = f" Use {able[0].name}, which can." if able else ""
        if request.language and entry.manifest.language != request.language:
            raise InputError(f"{entry.name} cannot write {LANGUAGES[request.language]}.{instead}", "unsupported")
        if objection := entry.method.objection(request):
            raise InputError(f"{entry.name} {objection}.{instead}", "unsupported")
        if not entry.ready:
            meanwhile = f" Meanwhile, {able[0].name} can answer." if able else ""
            raise UnavailableError(
                f"{entry.name} needs a download of about 1 GB: run `wordweave pull fluent`.{meanwhile}", "not_ready"
            )
        return entry

    def _load(self, entry: Entry) -> Any:
        with self._loading:
            manifest, models = self._loaded.get(entry.folder, (None, None))
            if manifest != entry.manifest:  # never loaded, or trained again since
                if entry.manifest.kind == "adapter":
                    from wordweave.models.fluent.loading import Adapted

                    models = Adapted.load(entry.folder, self.data_dir)
                else:
                    from wordweave.models.generators.lstm import Lstms

                    models = Lstms(entry.folder, entry.manifest)
                self._loaded[entry.folder] = entry.manifest, models
            return models
