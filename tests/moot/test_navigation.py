import re

import pytest


@pytest.mark.parametrize(
    ("path", "marked"),
    [
        ("/training/", ["Training", "My progress"]),
        ("/training/rooms/new/", ["Training", "Calibration"]),
        ("/training/cases/{case}/0/", ["Training", "Disputes"]),
        ("/training/policies/house/1/", ["Precedents"]),
        ("/simulations/batches/", ["Simulations", "Batches"]),
        ("/account/tokens/", ["root", "Tokens"]),
        ("/admin/precedents/precedent/", ["Admin"]),
    ],
)
def test_the_navigation_marks_where_you_are(signed_in, root, case, path, marked):
    page = signed_in(root).get(path.format(case=case.pk)).text
    above_the_title = page[: page.index("<h1")]
    assert re.findall(r'aria-current="true">(?:<bdi>)?([^<]+)', above_the_title) == marked
