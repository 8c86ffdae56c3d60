"""Reading folders and zips, and deciding whose each file is."""

import json
from pathlib import PurePosixPath

import pytest
from classroom import zipped

from lecturekit.course.homework import limits
from lecturekit.course.homework.intake import Cell, Upload, parse, read_uploads
from lecturekit.course.homework.owners import sort_uploads
from lecturekit.course.homework.stamps import STAMP

NAMES = {"1": "Ann Lee", "007": "Mary Ann Lee", "zoe": "Zoë Brontë", "zoe.b": "Zoe Bell"}
NAMES["101"] = "Abe Sent"
CLASS = {student: {"name": name} for student, name in NAMES.items()}
NOTEBOOK = json.dumps({"cells": [{"cell_type": "markdown", "source": STAMP.format("hw1", "zoe")}]})


def owners(*files, students=CLASS, earlier=None):
    uploads = [Upload(PurePosixPath(p), cells=(Cell("code", ""),), student=s) for p, s in files]
    piles, held = sort_uploads(uploads, students, "hw1", earlier or {})
    found = {str(u.path): student for student, pile in piles.items() for u in pile}
    return found | {str(upload.path): None for upload, _ in held}


@pytest.mark.parametrize(
    ("path", "stamp", "owner"),
    [
        ("hw1 (1).ipynb", "zoe", "zoe"),
        ("final_1.ipynb", "zoe", "zoe"),
        ("hw1_1.ipynb", "zoe", "zoe"),
        ("STAT 101 hw1.ipynb", "zoe", "zoe"),
        ("hw1 (1).ipynb", "", None),
        ("hw1.ipynb", "nobody", None),
        ("STAT 101 hw1.ipynb", "", None),
        ("1.ipynb", "", "1"),
        ("ZOE (2).ipynb", "", "zoe"),
        ("hw1-zoe.b.ipynb", "", "zoe.b"),
        ("007/zoe.ipynb", "zoe", "007"),
        ("007_final.ipynb", "zoe", "007"),
        ("work of Mary Ann Lee.ipynb", "zoe", "007"),
        ("STAT_101_2027_hw1/zoe.ipynb", "zoe", "zoe"),
        ("brontezoe_101_99_007-1.ipynb", "zoe", "zoe"),
        ("brontzo_LATE_5_101_hw1.ipynb", "007", "zoe"),
        ("stranger_101_99_hw1.ipynb", "zoe", None),
        ("LATE_anon_aB3x9_101_hw1.ipynb", "zoe", "zoe"),
        ("Zoe Bronte_101_assignsubmission_file_/007.ipynb", "", "zoe"),
        ("Mary Ann Lee_124_assignsubmission_file_hw1.ipynb", "1", "007"),
        ("Participant_101_assignsubmission_file/hw1.ipynb", "zoe", "zoe"),
        ("Participant_101_assignsubmission_file/hw1.ipynb", "", None),
        ("STAT_101_zoe.b_attempt_2027-01-14-22-03-11_007.ipynb", "zoe", "zoe.b"),
        ("STAT 101_zb7_attempt_2027-01-14-22-03-11_hw1.ipynb", "zoe", "zoe"),
    ],
)
def test_a_file_finds_its_owner_or_is_held(path, stamp, owner):
    assert owners((path, stamp)) == {path: owner}


def test_a_folder_round_the_whole_class_names_nobody():
    found = owners(("101/a.ipynb", "zoe"), ("101/b.ipynb", "007"))
    assert list(found.values()) == ["zoe", "007"]


def test_namesakes_are_told_apart_by_their_handouts_or_held():
    students = {"a": {"name": "Wei Li"}, "b": {"name": "Wei Li"}}
    first, second = (f"Wei Li_{number}_assignsubmission_file/hw1.ipynb" for number in (71, 72))
    assert owners((first, "a"), (second, "b"), students=students) == {first: "a", second: "b"}
    assert owners((first, "a"), (second, "a"), students=students) == {first: None, second: None}
    assert owners((second, "a"), students=students, earlier={"a": first}) == {second: None}


def test_a_file_named_in_another_platforms_style_stays_with_its_sender():
    odd = "leeann_1_9_x_zoe_attempt_2027-01-14-22-03-11_hw1.ipynb"
    others = [("bellzoe_2_10_hw1.ipynb", ""), ("brontezoe_3_11_hw1.ipynb", "")]
    assert owners((odd, "1"), *others)[odd] == "1"


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (NOTEBOOK[:-3].encode(), "is cut short or damaged"),
        (b"%PDF-1.7\xff\xfe", "is not a notebook"),
        (b"", "is not a notebook"),
        (b"[1, 2]", "is not a notebook"),
        (b'{"cells": 3}', "is not a notebook"),
        (b"[" * 100_000, "is not a notebook"),
        (b'{"cells": []}', "has no cells"),
        (json.dumps({"cells": [{}] * 501}).encode(), "has over 500 cells"),
        (b'{"cells": [null, {"source": ["\\ud800", 3], "metadata": 7}]}', ""),
        (NOTEBOOK.encode("utf-8-sig"), ""),
    ],
    ids=range(10),
)
def test_a_bad_file_has_a_reason(content, problem):
    found = parse(content, PurePosixPath("a.ipynb"), ()).problem
    assert found.startswith(problem) if problem else not found


def test_a_truncated_file_still_names_its_student():
    assert parse(NOTEBOOK[:-3].encode(), PurePosixPath("a.ipynb"), ()).student == "zoe"


def test_a_zip_is_read_in_place_with_the_zips_inside_it(tmp_path):
    files = {
        "../up.ipynb": NOTEBOOK,
        "a/work.zip": zipped({"hw1.ipynb": NOTEBOOK, "__MACOSX/._hw1.ipynb": "x"}),
        "a/.ipynb_checkpoints/hw1-checkpoint.ipynb": NOTEBOOK,
        "b/broken.zip": "no zip",
    }
    (tmp_path / "export.zip").write_bytes(zipped(files))
    uploads = read_uploads(tmp_path / "export.zip", tmp_path / "course")
    assert {str(upload.path): bool(upload.cells) for upload in uploads} == {
        "../up.ipynb": True,
        "a/work.zip/hw1.ipynb": True,
        "b/broken.zip": False,
    }
    assert [path.name for path in tmp_path.iterdir()] == ["export.zip"]


def test_links_large_files_and_the_course_folder_are_not_read(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    (tmp_path / "course").mkdir()
    (tmp_path / "course/solution.ipynb").write_text(NOTEBOOK, encoding="utf-8")
    (tmp_path / "link.ipynb").symlink_to(tmp_path / "course/solution.ipynb")
    (tmp_path / "large.ipynb").write_text(NOTEBOOK + " " * 1000, encoding="utf-8")
    large, link = read_uploads(tmp_path, tmp_path / "course")
    assert large.problem.startswith("is larger")
    assert link.problem.startswith("is a link")
