"""The other ways to install. Those that download run only when MELSIM_TEST_INSTALL names them."""

import json
import os
import re
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
import yaml

from melsim_core.bundled import LESSONS
from tests.browser.lab import serve

ROOT = Path(__file__).parents[1]
SCRIPTS = "Scripts" if os.name == "nt" else "bin"


def test_environment_yml_is_in_step_with_pyproject():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    *conda, pip = yaml.safe_load((ROOT / "environment.yml").read_text(encoding="utf-8"))[
        "dependencies"
    ]
    listed = {re.sub("^matplotlib-base", "matplotlib", name) for name in conda + pip["pip"]}
    assert listed == {*project["dependencies"], "python" + project["requires-python"], "pip", "."}


def run(*command, cwd=ROOT):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(route, home):
    """Install into a new environment under `home`, and return the command that runs melsim."""
    if route == "conda":
        run("micromamba", "create", "-y", "-f", "environment.yml", "-p", home / "env")
        return ["micromamba", "run", "-p", str(home / "env"), "melsim"]
    if route == "wheel":
        run("uv", "build", "--out-dir", home)
    source = next(home.glob("*.whl")) if route == "wheel" else f"git+{ROOT.as_uri()}"
    run("uv", "venv", home / "env")
    run("uv", "pip", "install", "--python", home / "env", source)
    return [str(home / "env" / SCRIPTS / "melsim")]


@pytest.mark.parametrize("route", ["wheel", "git", "conda"])
def test_an_install_works_outside_the_checkout(route, tmp_path, need):
    if route not in os.environ.get("MELSIM_TEST_INSTALL", ""):
        pytest.skip(f"MELSIM_TEST_INSTALL does not name {route}")
    need(
        shutil.which("micromamba" if route == "conda" else "uv"), "The installer is not on the PATH"
    )
    melsim = install(route, tmp_path)
    found = run(*melsim, "search", "G G A G C5 B G G A G D5 C5", "--json", cwd=tmp_path)
    assert json.loads(found)[0]["title"] == "Happy Birthday"
    with serve(tmp_path, melsim) as lab, lab.open() as page:
        assert {p.name for p in lab.folder.glob("*.ipynb")} == {
            p.name for p in LESSONS.glob("*.ipynb")
        }
        page.locator(".ms-mrr").wait_for()
        page.locator(".ms-recorder .ms-name", has_text="Happy Birthday").wait_for()
