"""A job runs once, whatever becomes of its messages and its worker."""

from django.core.files.uploadedfile import SimpleUploadedFile
from filelock import FileLock

from moderation.importing import jobs
from moderation.importing.mapping import Mapping
from moderation.models import Case, Import


def queued(owner, rows=3):
    content = "text,label\n" + "".join(f"Post {n},{'ab'[n % 2]}\n" for n in range(rows))
    file, mapping = (
        SimpleUploadedFile("f.csv", content.encode()),
        Mapping(set="s", text="text", answer="label"),
    )
    return jobs.receive(file, owner=owner, job="import", mapping=mapping)


def test_a_repeated_message_does_nothing(cleo):
    upload = queued(cleo)
    with FileLock(upload.folder / "claim"):
        jobs.ImportJob(upload.pk).work()
    assert not Case.objects.exists()
    jobs.ImportJob(upload.pk).work()
    jobs.ImportJob(upload.pk).work()
    assert Import.objects.get().report["cases"]["added"] == Case.objects.count() == 3


def test_a_worker_that_shuts_down_hands_the_job_back(cleo):
    jobs.ImportJob(queued(cleo).pk, should_stop=lambda: True).work()
    assert (Import.objects.get().status, Case.objects.count()) == ("queued", 0)


def test_a_file_that_keeps_killing_workers_is_given_up(cleo):
    upload = queued(cleo)
    Import.objects.update(status="running", deaths=2)
    jobs.ImportJob(upload.pk).work()
    assert "cut short 3 times" in Import.objects.get().errors[0]
