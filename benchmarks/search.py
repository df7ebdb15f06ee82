"""Search over 100,000 precedents, made by reshuffling the starter library's words."""

import random
import time
from statistics import median, quantiles

from benchmarks import scratch

scratch.set_up()

from precedents.curation import library_changed
from precedents.models import Policy, Precedent
from precedents.search import library_of

_SIZE = 100_000


def main() -> None:
    rng = random.Random(0)
    policies = Policy.objects.filter(slug="commonway")
    starters = list(policies.get().precedents.all())
    # Drawn with their real frequencies, so common words have long lists of precedents to score.
    words = " ".join(f"{each.content} {each.context} {each.reason}" for each in starters).split()
    Precedent.objects.bulk_create(
        Precedent(
            policy_id=model.policy_id,
            key=f"B-{number}",
            content=" ".join(rng.choices(words, k=35)) + f" name{number}",
            reason=" ".join(rng.choices(words, k=40)),
            decision=model.decision,
            clause_id=model.clause_id,
            status=Precedent.Status.PUBLISHED,
        )
        for number, model in enumerate(rng.choices(starters, k=_SIZE - len(starters)))
    )
    library_changed(policies)

    started = time.perf_counter()
    library_of(starters[0].policy_id)
    print(f"Indexing {_SIZE:,} precedents: {time.perf_counter() - started:.1f} s")

    times, results = [], 0
    for _ in range(1000):
        query = " ".join(rng.choices(words, k=rng.randint(3, 8)))
        started = time.perf_counter()
        library = library_of(starters[0].policy_id)
        results += len(library.show(library.search(query, limit=3)))
        times.append((time.perf_counter() - started) * 1000)
    print(
        f"1,000 searches, {results:,} results: median {median(times):.1f} ms, "
        f"95th percentile {quantiles(times, n=20)[-1]:.1f} ms"
    )


if __name__ == "__main__":
    main()
