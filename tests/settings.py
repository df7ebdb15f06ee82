"""The real settings, on a data folder that lasts as long as the tests."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("MOOT_")]:
    if name not in {"MOOT_CHROMIUM", "MOOT_PUBLIC_DATA", "MOOT_SCREENSHOTS"}:
        del os.environ[name]
# No test may reach a developer's own model or broker by accident.
for name in ("API_BASE_URL", "MODEL_NAME", "HF_TOKEN", "OPENAI_API_KEY"):
    if name in os.environ:
        os.environ[f"REAL_{name}"] = os.environ.pop(name)
os.environ.pop("REDIS_URL", None)
os.environ["MOOT_DATA_DIR"] = tempfile.mkdtemp(prefix="moot-tests-")
atexit.register(shutil.rmtree, os.environ["MOOT_DATA_DIR"], ignore_errors=True)

from moot.settings import *  # noqa: E402, F403
from moot.settings import DATABASES, MOOT_DATA_DIR  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, so that threads and servers share it and lock it as they would in use.
    DATABASES["default"]["TEST"] = {"NAME": str(MOOT_DATA_DIR / "test.db")}
