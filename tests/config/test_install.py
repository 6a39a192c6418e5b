"""Installed as a user would, outside the checkout. These tests need a package index."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.support.processes import ROOT, program
from tests.support.seat import press_first_buttons
from tests.support.server import Server, clean_environment


def run(*command, **options):
    result = subprocess.run(command, env=clean_environment(), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def python(version):
    if version == f"{sys.version_info.major}.{sys.version_info.minor}":
        return sys.executable
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    # pyenv's own folders first: its shim is on PATH even for a version that it will refuse to run.
    return next(pyenv.glob(f"versions/{version}.*/bin/python"), None) or program(f"python{version}")


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A repository of what git sees in the checkout, committed or not."""
    git, clone = program("git"), tmp_path_factory.mktemp("clone")
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    for name in run(git, "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (clone / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, clone / name)
    author = ["-c", "user.name=Tests", "-c", "user.email=tests@example.org", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], [*author, "commit", "--message=Everything"]):
        run(git, *arguments, cwd=clone)
    return clone


@pytest.fixture(scope="module")
def wheel(clone, tmp_path_factory):
    dist = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={dist}", cwd=clone)
    return next(dist.glob("*.whl"))


def play_from_anywhere(command, folder, sit):
    """From a directory that has a `config` package of its own."""
    (folder / "anywhere/config").mkdir(parents=True)
    (folder / "anywhere/config/__init__.py").write_text("raise SystemExit('the wrong config')")
    with Server(folder, program=[command], cwd=folder / "anywhere") as server:
        gm = sit(server)
        before = gm.page.seq
        press_first_buttons([gm], 3)
        assert gm.page.seq == before + 3
        assets = re.findall(r'(?:href|src)="(/static/[^"]+)"', gm.get(gm.path).text)
        assert assets and {gm.get(asset).status_code for asset in assets} == {200}
        assert server.stop() == 0
    assert [path.name for path in (folder / "anywhere").rglob("*")] == ["config", "__init__.py"]


@pytest.mark.parametrize(("version", "source"), [("3.11", "wheel"), ("3.13", "git")])
def test_the_installed_command_runs_the_whole_product(version, source, clone, wheel, tmp_path, sit):
    run(python(version), "-m", "venv", tmp_path / "env")
    package = wheel if source == "wheel" else f"git+{clone.as_uri()}"
    run(tmp_path / "env/bin/pip", "install", "--no-compile", "--constraint", clone / "requirements.txt", package)
    play_from_anywhere(tmp_path / "env/bin/smallhours", tmp_path, sit)


def test_a_new_clone_sets_itself_up_once(clone, tmp_path, sit):
    script = clone / "scripts/smallhours"
    assert "--public-url" in run(clone / "scripts/serve", "--help")
    play_from_anywhere(script, tmp_path, sit)
    assert "Installing" not in next(tmp_path.glob("*.log")).read_text()
    assert run("git", "status", "--porcelain", cwd=clone) == ""


def pins(file):
    lines = (ROOT / file).read_text().splitlines()
    return {pin.name: pin for pin in (Requirement(line) for line in lines if not line.startswith("#"))}


def test_every_dependency_is_pinned_to_a_version_that_it_allows():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    lists = {
        "requirements.txt": project["project"]["dependencies"],
        "requirements-dev.txt": project["dependency-groups"]["dev"],
    }
    for file, dependencies in lists.items():
        versions = {name: str(pin.specifier).removeprefix("==") for name, pin in pins(file).items()}
        for wanted in map(Requirement, dependencies):
            assert wanted.name in versions and versions[wanted.name] in wanted.specifier, f"run scripts/pin: {wanted}"


def test_the_redis_client_is_one_that_limits_supports():
    needs = map(Requirement, metadata.requires("limits"))
    (supported,) = [need for need in needs if need.name == "redis" and need.marker.evaluate({"extra": "redis"})]
    assert metadata.version("redis") in supported.specifier


@pytest.mark.parametrize(
    ("system", "machine", "has_wheel"),
    [("win32", "ARM64", False), ("win32", "AMD64", True), ("darwin", "arm64", True), ("linux", "aarch64", True)],
)
def test_psycopg_binary_is_asked_for_only_where_it_has_a_wheel(system, machine, has_wheel):
    marker = pins("requirements.txt")["psycopg-binary"].marker
    assert marker.evaluate({"sys_platform": system, "platform_machine": machine}) == has_wheel


def test_the_embedded_set_up_plays_without_a_postgres_driver(start_embedded, sit, tmp_path, refusal):
    (tmp_path / "psycopg.py").write_text("raise ImportError('no pq wrapper available')")
    server = start_embedded(env={"PYTHONPATH": str(tmp_path)})
    press_first_buttons([sit(server)], 3)
    assert server.run("backup").returncode == 0
    server.env["DATABASE_URL"] = "postgres:///night"
    assert "psycopg" in refusal(server.run("tables"))
