"""Hash and compress the static files into the data directory, once for each version of them."""

import hashlib
import re
import shutil
import tempfile
import tomllib
from pathlib import Path

# A worker of the previous release may still be serving its files during a rolling restart.
VERSIONS_KEPT = 3
# Left out of bundles, which a first visit waits for. So no line of a multi-line string in one may begin with //.
_COMMENT_LINE = re.compile(rb"^ *//.*\n", re.MULTILINE)


def _names(source: Path) -> list[str]:
    return sorted(path.relative_to(source).as_posix() for path in source.rglob("*") if path.is_file())


def fingerprint(source: Path) -> str:
    digest = hashlib.sha256()
    for name in _names(source):
        digest.update(name.encode() + b"\0" + (source / name).read_bytes())
    return digest.hexdigest()[:16]


def collect(source: Path, target: Path) -> None:
    """Build `target` aside and move it into place, so that a crash or a second worker never sees half of it."""
    if target.is_dir():
        target.touch()
        return
    target.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as scratch:
        built = Path(scratch, "built")
        _build(source, built)
        try:
            built.rename(target)
        except OSError:
            if not target.is_dir():
                raise
    versions = sorted(target.parent.glob("[!.]*"), key=lambda version: version.stat().st_mtime)
    for stale in versions[:-VERSIONS_KEPT]:
        shutil.rmtree(stale, ignore_errors=True)


def _contents(source: Path) -> dict[str, bytes]:
    """Every file by its name, and each bundle that `bundles.toml` makes of them."""
    files = {name: (source / name).read_bytes() for name in _names(source)}
    for name, parts in tomllib.loads(files.pop("bundles.toml", b"").decode()).items():
        separator = b"\n;\n" if name.endswith(".js") else b"\n"
        files[name] = _COMMENT_LINE.sub(b"", separator.join(files[part] for part in parts))
    return files


def _build(source: Path, built: Path) -> None:
    # Imported here because the settings import this module, and these read the settings.
    from django.core.files.base import ContentFile
    from servestatic.storage import CompressedManifestStaticFilesStorage

    storage = CompressedManifestStaticFilesStorage(location=built)
    names = [storage.save(name, ContentFile(content)) for name, content in _contents(source).items()]
    for _, _, outcome in storage.post_process({name: (storage, name) for name in names}):
        if isinstance(outcome, Exception):
            raise outcome
