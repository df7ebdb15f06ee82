"""The job that works out a large set's comparison again."""

from moot.lib.jobs.job import Job
from research.comparison import snapshots
from research.models import Snapshot


class ComparisonJob(Job[Snapshot], name="research.compare"):
    pending = Snapshot.objects.filter(wanted=True).defer("table", "results")

    def run(self, row: Snapshot) -> None:
        self.lease.release(wanted=False, **snapshots.computed(row.case_set))

    def fail(self, row: Snapshot, cause: str) -> None:
        self.lease.release(wanted=False, failed=True)
