"""A small invented log, and ways to have it analysed."""

from django.core.files.uploadedfile import SimpleUploadedFile

from simulation.logs import services
from simulation.logs.jobs import ShareLogJob
from simulation.logs.models import ShareLog

HEADER = "object_id,account_id,content_id,timestamp_share\n"
# a and b share x, y and z together, and c is with b on x and y. d is late, and e has one object.
SMALL = f"""{HEADER}x,a,m1,1700000000
x,b,m2,1700000060
x,c,m3,1700000100
x,d,m4,1700000900
y,a,m5,1700001000
y,b,m6,1700001010
y,c,m7,1700001020
y,e,m8,1700001021
z,b,m9,1700002000
z,a,m10,1700002005
"""
PAIRS = [{"accounts": ["a", "b"], "shared": 3}, {"accounts": ["b", "c"], "shared": 2}]


def as_upload(text=SMALL, name="shares.csv"):
    return SimpleUploadedFile(name, text.encode())


def received(owner, text=SMALL, name="shares.csv"):
    file = as_upload(text, name)
    return services.receive(file=file, owner=owner, reading={}, window=60, min_shared=2)


def worked(pk):
    ShareLogJob(pk).work()
    return ShareLog.objects.get(pk=pk)


def analysed(owner, text=SMALL, name="shares.csv"):
    return worked(received(owner, text, name).pk)
