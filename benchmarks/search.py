"""Search over 100,000 precedents, made from the starter library's words and a name each."""

import random
import string
import time
from collections.abc import Iterable
from statistics import median, quantiles

from benchmarks.support import scratch

scratch.set_up()

from precedents.curation import library_changed
from precedents.models import Policy, Precedent
from precedents.search.index import library_of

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
            content=" ".join(rng.choices(words, k=35)) + f" {_name(rng)}",
            reason=" ".join(rng.choices(words, k=40)),
            decision=model.decision,
            clause_id=model.clause_id,
            status=Precedent.Status.PUBLISHED,
        )
        for number, model in enumerate(rng.choices(starters, k=_SIZE - len(starters)))
    )
    library_changed(policies)

    started, cpu = time.perf_counter(), time.process_time()
    library_of(starters[0].policy_id)
    print(
        f"Indexing {_SIZE:,} precedents: {time.perf_counter() - started:.1f} s "
        f"({time.process_time() - cpu:.1f} s of CPU)"
    )

    queries = [rng.choices(words, k=rng.randint(3, 8)) for _ in range(1000)]
    _time_searches("as written", map(" ".join, queries), starters[0].policy_id)
    misspelt = [" ".join(_misspell(word, rng) for word in query) for query in queries]
    _time_searches("misspelt", misspelt, starters[0].policy_id)


def _name(rng: random.Random) -> str:
    """So that spelling is checked against as many different words as a real library has."""
    return "".join(rng.choices(string.ascii_lowercase, k=rng.randint(5, 10)))


def _misspell(word: str, rng: random.Random) -> str:
    """Changes one letter of every word that is long enough to be corrected."""
    if len(word) < 5:
        return word
    at = rng.randrange(1, len(word))
    return word[:at] + rng.choice(string.ascii_lowercase) + word[at + 1 :]


def _time_searches(kind: str, queries: Iterable[str], policy_id: int) -> None:
    times, cpu_times, results = [], [], 0
    for query in queries:
        started, cpu = time.perf_counter(), time.process_time()
        library = library_of(policy_id)
        results += len(library.show(library.search(query, limit=3)))
        times.append((time.perf_counter() - started) * 1000)
        cpu_times.append((time.process_time() - cpu) * 1000)
    print(f"{len(times):,} searches, {kind}, {results:,} results:")
    for clock, each in (("elapsed", times), ("CPU", cpu_times)):
        slow = quantiles(each, n=20)[-1]
        print(f"  {clock}: median {median(each):.1f} ms, 95th percentile {slow:.1f} ms")


if __name__ == "__main__":
    main()
