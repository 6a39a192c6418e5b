"""The product's settings, with a throwaway data directory and database: SQLite, or Postgres by DATABASE_URL."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("SMALLHOURS_")]:
    del os.environ[name]
os.environ["SMALLHOURS_DATA_DIR"] = scratch = tempfile.mkdtemp(prefix="smallhours-tests-")
os.environ["SMALLHOURS_LIMIT_SCALE"] = "1000000"
atexit.register(shutil.rmtree, scratch, ignore_errors=True)

from config.settings import *  # noqa: E402, F403
from config.settings import DATA_DIR, DATABASES, STORAGES  # noqa: E402

# A file, because threads share an in-memory SQLite database under different locking rules.
DATABASES["default"]["TEST"] = {
    "NAME": f"test_smallhours_{os.getpid()}" if os.environ.get("DATABASE_URL") else str(DATA_DIR / "test.sqlite3")
}
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
