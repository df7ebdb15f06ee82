"""A folder of episodes on consecutive seeds. One that is already there is not played again."""

import json
import os
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from simulation.engine import unparsed
from simulation.engine.adversaries.moves import Adversary
from simulation.engine.adversaries.rule import RULE
from simulation.engine.detectors.protocol import Detector
from simulation.engine.episode import Episode
from simulation.engine.files import episode_files, sft
from simulation.engine.parameters import Parameters
from simulation.engine.playing import play
from simulation.engine.texts import Texts
from simulation.engine.world.tactics import allowed

# With a default each, since 0.1.0 wrote no reach and only some counts.
_SUMMARY = [
    *((name, None) for name in ("seed", "reward", "precision", "recall", "f1", "reach")),
    *((name, 0) for name in unparsed.COUNTS),
]


class FolderError(ValueError):
    """The folder cannot take these episodes."""


@dataclass(frozen=True)
class Folder:
    path: Path
    episodes: int
    first_seed: int
    parameters: Parameters
    detector: Callable[[], Detector]
    adversary: Adversary | None = None
    adversary_name: str = RULE
    evades: bool = False
    texts: Texts | None = None
    metadata_only: bool = False
    settings: str = ""  # A digest of whatever else changes an episode, such as a model's sampling.

    def missing(self) -> list[int]:
        """The positions that are still to be played."""
        self.path.mkdir(parents=True, exist_ok=True)
        missing = []
        for position in range(self.episodes):
            if self._folder(position).exists():
                self._check_is_ours(position)
            else:
                missing.append(position)
        needed = len(missing) * episode_files.expected_bytes(self.parameters)
        if not self.metadata_only and needed > (free := shutil.disk_usage(self.path).free):
            raise FolderError(
                f"the files would take about {needed / 1e9:,.1f} GB, and {free / 1e9:,.1f} GB is "
                "free. Add --metadata-only to keep only the results."
            )
        return missing

    def play(self, position: int, on_step: Callable[[], None] = lambda: None) -> None:
        """The files are written to a draft folder, which is renamed once it is complete."""
        tactics = allowed(evades=self.evades)
        record = play(
            Episode(self.parameters, self.first_seed + position, self.texts, tactics=tactics),
            self.detector(),
            self.adversary,
            adversary_name=self.adversary_name,
            history=not self.metadata_only,
            on_step=on_step,
        )
        contents = {} if self.metadata_only else episode_files.files_of(record)
        contents[episode_files.METADATA] = [episode_files.metadata(record, settings=self.settings)]
        draft = self.path / f".{episode_files.folder_name(position)}.draft"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        try:
            for name, pieces in contents.items():
                with (draft / name).open("w", encoding="utf-8", newline="") as file:
                    file.writelines(pieces)
            draft.rename(self._folder(position))
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def results(self) -> list[dict[str, Any]]:
        metadata = map(self._metadata, range(self.episodes))
        return [{name: each.get(name, usual) for name, usual in _SUMMARY} for each in metadata]

    def write_training_data(self, *, min_f1: float, test_share: float) -> dict[str, int]:
        """Returns the number of examples in each file."""
        results, counts = enumerate(self.results()), {}
        good = [(each["seed"], self._traces(at)) for at, each in results if each["f1"] >= min_f1]
        for name, lines in sft.files(good, test_share).items():
            draft, counts[name] = self.path / f".{name}.{os.getpid()}.draft", 0
            try:
                with draft.open("w", encoding="utf-8", newline="") as file:
                    for line in lines:
                        file.write(line)
                        counts[name] += 1
                draft.replace(self.path / name)
            finally:
                draft.unlink(missing_ok=True)
        return counts

    def _folder(self, position: int) -> Path:
        return self.path / episode_files.folder_name(position)

    def _metadata(self, position: int) -> Any:
        return json.loads((self._folder(position) / episode_files.METADATA).read_bytes())

    def _traces(self, position: int) -> Iterator[Any]:
        with (path := self._folder(position) / episode_files.DETECTOR_TRACES).open("rb") as file:
            try:
                yield from map(json.loads, file)
            except ValueError:
                raise FolderError(f"{path} is damaged. Delete its folder, and run again.") from None

    def _check_is_ours(self, position: int) -> None:
        folder = self._folder(position)
        ours = {
            "seed": self.first_seed + position,
            "parameters": self.parameters.model_dump(mode="json"),
            "detector": self.detector().name,
            "adversary": self.adversary_name,
            "settings": self.settings,
        }
        try:
            found = self._metadata(position)
            differences = [f"differs in its {k}" for k, value in ours.items() if found[k] != value]
        except (OSError, ValueError, LookupError, TypeError):
            differences = [f"has no {episode_files.METADATA} that can be read"]
        if not (self.metadata_only or (folder / episode_files.DETECTOR_TRACES).exists()):
            differences.append("has only its metadata")
        if differences:
            raise FolderError(
                f"{folder} is already there, and {differences[0]}. Use another --out."
            )
