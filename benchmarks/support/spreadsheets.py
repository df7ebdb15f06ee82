"""Made-up ratings, stored through the real importer."""

import random
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from benchmarks.support import bare
from moderation.importing.importer import import_file
from moderation.importing.mapping import Mapping

_LABELS = ("fine", "spam", "abuse")
_CLAUSES = [f"Clause {number}" for number in range(1, 13)]


@contextmanager
def import_bare(slug: str, rows: int) -> Iterator[Callable[[], bare.Times]]:
    """Imports a file of the bare script's. Yields a function that times that script on it."""
    with tempfile.TemporaryDirectory() as folder:
        bare.write_rows(path := Path(folder) / "rows.csv", rows)
        import_file(path, Mapping.model_validate({"set": slug, **bare.MAPPING}), by=None)
        yield partial(bare.run, path)


def import_ratings(slug: str, *, cases: int, raters: list[str]) -> None:
    """Each rater rates every case, and is right four times in five."""
    rng = random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "ratings.csv"
        with path.open("w") as file:
            print("id,text,key,clause,source", *raters, sep=",", file=file)
            for number in range(cases):
                key = rng.choice(_LABELS)
                ratings = [key if rng.random() < 0.7 else rng.choice(_LABELS) for _ in raters]
                text = f"Post {number}. " + "It runs to a couple of lines, as most do. " * 4
                row = [number, f'"{text}"', key, rng.choice(_CLAUSES), "forum", *ratings]
                print(*row, sep=",", file=file)
        policy = "\n".join(f"## {title}\n\nIts text." for title in _CLAUSES)
        columns = {"id": "id", "text": "text", "answer": "key", "clause": "clause"}
        mapping = Mapping.model_validate(
            {"set": slug, "raters": raters, "policy": policy, **columns}
        )
        import_file(path, mapping, by=None)
