"""A game, packed so that a worker can build it with nothing installed."""

import pickle
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from strongsolve.kit.errors import StrongsolveError
from strongsolve.loading.catalogue import LoadedGame, load
from strongsolve.loading.code import is_library_file, is_own_file
from strongsolve.loading.spec import join_spec


@dataclass(frozen=True)
class Parcel:
    described: LoadedGame  # with no `game`
    original: str = ""  # where a user's file is
    pickled: bytes = b""  # a `Game` that came from no file

    @classmethod
    def of(cls, loaded: LoadedGame) -> "Parcel":
        described = replace(loaded, game=None)  # type: ignore[arg-type]
        if loaded.built_in:
            return cls(described)
        if loaded.sources:
            return cls(described, original=str(Path(loaded.name).expanduser().absolute()))
        return cls(described, pickled=_pickled_by_value(loaded))

    def open(self) -> LoadedGame:
        wanted = self.described
        if wanted.built_in:
            return load(wanted.spec)
        if self.pickled:
            return replace(wanted, game=pickle.loads(self.pickled))
        # The file itself can reach data beside it, which a copy cannot.
        with suppress(StrongsolveError):
            if found := self._load(Path(self.original)):
                return found
        folder = Path(tempfile.mkdtemp(prefix="strongsolve-game-"))
        for name, text in wanted.sources.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
        if found := self._load(folder / Path(wanted.name).name):
            return found
        raise StrongsolveError(f"{wanted.name} gives other rules on a worker than it does here")

    def _load(self, path: Path) -> LoadedGame | None:
        found = load(join_spec(str(path), self.described.parameters))
        same = found.fingerprint == self.described.fingerprint
        return replace(self.described, game=found.game) if same else None


def _pickled_by_value(loaded: LoadedGame) -> bytes:
    """Pickle names a module's functions, but a worker has none of the user's own modules."""
    import cloudpickle

    files = ((module, getattr(module, "__file__", None)) for module in list(sys.modules.values()))
    modules = [
        module
        for module, file in files
        if file
        and not (is_library_file(file) or is_own_file(file) or "-packages/" in file)
        and sys.modules.get(module.__name__) is module
        and module.__name__ not in cloudpickle.list_registry_pickle_by_value()
    ]
    try:
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        return bytes(cloudpickle.dumps(loaded.game))
    finally:
        for module in modules:
            with suppress(ValueError):
                cloudpickle.unregister_pickle_by_value(module)
