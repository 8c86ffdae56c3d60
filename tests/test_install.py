"""A wheel, installed away from the checkout, carries the lessons, the manual and the data."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
UV = shutil.which("uv")
USE = """
import lecturekit as lk
from lecturekit.course.cli import main
from lecturekit.course.material import notebooks_folder

assert "site-packages" in notebooks_folder().parts, notebooks_folder()
assert lk.datasets.load("rivers")["miles"][0] == 735
assert "Geological Survey" in repr(lk.datasets.describe("rivers"))
raise SystemExit(main(["start", "mes leçons", "--no-launch"]))
"""
ASSIGN = """
from lecturekit.course.cli import main

main(["assign", "hw1", "--roster", "roster.csv", "--course", "course"])
"""


def names(folder, pattern):
    return {path.name for path in folder.glob(pattern)}


@pytest.mark.skipif(not UV, reason="building the wheel needs uv on the PATH")
def test_an_installed_wheel_starts_a_course(tmp_path):
    work = tmp_path / "dossier d'été"
    site = work / "site-packages"
    subprocess.run(
        [UV, "build", "-q", "--wheel", "-p", sys.executable, "-o", work, ROOT], check=True
    )
    (wheel,) = work.glob("*.whl")
    # The dependencies are this environment's, which keeps the test to a few seconds.
    install = [UV, "pip", "install", "-q", "-p", sys.executable, "--no-deps", "--target", site]
    subprocess.run([*install, wheel], check=True)
    environment = {**os.environ, "PYTHONPATH": str(site)}
    subprocess.run([sys.executable, "-c", USE], cwd=work, env=environment, check=True)

    shipped, started = site / "lecturekit" / "material", work / "mes leçons"
    assert names(shipped, "docs/*.md") == names(ROOT, "docs/*.md")
    assert names(shipped, "**/*.ipynb") == names(ROOT, "notebooks/*.ipynb")  # and so no master
    asking = [sys.executable, "-c", ASSIGN]
    refusal = subprocess.run(asking, cwd=work, env=environment, capture_output=True, text=True)
    assert "notebooks/homework in the repository" in refusal.stderr
    assert "01-bernoulli-likelihood.ipynb" in names(started, "*.ipynb")
    assert names(started, "**/*.ipynb") == names(ROOT, "notebooks/*.ipynb")
    for page in [*started.glob("*.ipynb"), *started.glob("docs/*.md")]:
        for link in re.findall(r"\]\(([\w./-]+\.(?:md|ipynb))", page.read_text(encoding="utf-8")):
            assert (page.parent / link).is_file(), f"{page.name} links to {link}"
