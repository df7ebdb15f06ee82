"""The real settings, on a data folder that lasts as long as the tests."""

import atexit
import os
import shutil
import tempfile

from tests.support.services import PostgreSQL, Redis

OWN_POSTGRESQL = PostgreSQL(durable=False) if os.environ.get("MOOT_TEST_DEPLOYED") else None
for name in [name for name in os.environ if name.startswith("MOOT_")]:
    if name not in {"MOOT_CHROMIUM", "MOOT_PUBLIC_DATA", "MOOT_SCREENSHOTS", "MOOT_TEST_DEPLOYED"}:
        del os.environ[name]
# No test may reach a developer's own model, mail server or broker by accident.
for name in ("API_BASE_URL", "MODEL_NAME", "HF_TOKEN", "OPENAI_API_KEY"):
    os.environ.pop(name, None)
for name in ("EMAIL_URL", "REDIS_URL", "PORT"):
    os.environ.pop(name, None)
# Each of pytest's processes has services of its own, which conftest.py starts.
if OWN_POSTGRESQL:
    os.environ["DATABASE_URL"] = OWN_POSTGRESQL.url
OWN_REDIS = Redis() if os.environ.get("DATABASE_URL", "").startswith("postgres") else None
if OWN_REDIS:
    os.environ["REDIS_URL"] = OWN_REDIS.url
# The tests start a hundred processes, and each would spend a second compiling the source.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ["MOOT_LOG_LEVEL"] = "warning"
os.environ["MOOT_DATA_DIR"] = tempfile.mkdtemp(prefix="moot-tests-")
atexit.register(shutil.rmtree, os.environ["MOOT_DATA_DIR"], ignore_errors=True)

from moot.settings import *  # noqa: E402, F403
from moot.settings import DATABASES, MOOT_DATA_DIR  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, so that threads and servers share it and lock it as they would in use.
    DATABASES["default"]["TEST"] = {"NAME": str(MOOT_DATA_DIR / "test.db")}
