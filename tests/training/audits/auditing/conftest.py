import pytest

from tests.support.commands import own_uploads  # noqa: F401
from tests.training.audits.auditing import review


@pytest.fixture
def chat(db, tmp_path):
    return review.load(tmp_path)


@pytest.fixture
def audited(chat, ana, ben):
    """ana has audited it all, so c1 and c4 wait for a ruling. ben is the moderator max."""
    review.link("max", ben)
    review.work(audit := review.audit_of(chat, ana), ana)
    return audit
