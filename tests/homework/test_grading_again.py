"""Which work counts over several runs, and which marks given by hand stay with it."""

import json
import os
import shutil
import zipfile
from pathlib import Path

import pytest
from classroom import Course, assign, find, needs_sandbox, quiz_cells, save_master

pytestmark = needs_sandbox
ROSTER = "id,name\nann,Ann Lee\nben,Ben Okafor\ncy,Cy Twombly\n"


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("marked"))
    assign(course.folder, ROSTER)
    files = {"ann.ipynb": course.work("ann", why="First try."), "whose.pdf": "%PDF"}
    course.grade(files)
    course.mark("ann", "why", 4, "Nearly.")
    course.mark("ann", "square", 0.5)
    return course.folder, files


@pytest.fixture
def course(first_run, tmp_path):
    return Course(shutil.copytree(first_run[0], tmp_path / "copy"))


def test_work_on_a_classmates_handout_stays_with_its_sender(course):
    course.grade({"okaforben_7_8_quiz.ipynb": course.work("ann", why="Ben's words.")})
    sheet = course.grade({"twomblycy_9_10_quiz.ipynb": course.work("cy")})
    assert [row["status"] for row in sheet.values()] == ["flagged", "flagged", "graded"]
    assert all("handout of ann" in sheet[student]["notes"] for student in ("ann", "ben"))
    assert "Ben's words." in course.feedback("ben")
    assert "Ben" not in course.feedback("ann")


def test_late_work_stands_and_only_its_changed_answers_are_marked_again(course, first_run):
    late = course.work("ann", why="Second try.", top_answer="big = 1")
    course.grade({"ann.ipynb": late})
    assert course.held() == ["whose.pdf"]
    ann = course.grade(first_run[1])["ann"]
    assert [ann[key] for key in ("top", "square", "why", "unmarked")] == ["0", "0.5", "", "1"]
    assert "Second try." in course.feedback("ann")
    assert "Nearly." not in course.feedback("ann")
    [filed] = json.loads((course.root / "set-aside/quiz.json").read_bytes())["ann"]
    assert filed["marks"] == {"why": {"points": 4, "extra": None, "comment": "Nearly."}}


def test_an_earlier_attempt_that_is_graded_later_does_not_count(course):
    course.grade({"okaforben_LATE_7_20_quiz.ipynb": course.work("ben", top_answer="big = 1")})
    assert course.grade({"okaforben_7_9_quiz.ipynb": course.work("ben")})["ben"]["score"] == "3"


@pytest.mark.parametrize("own_work_arrives", [False, True])
def test_withdrawn_work_takes_its_marks_and_comments_with_it(course, own_work_arrives):
    (course.root / "results/quiz/ann.json").unlink()
    ann = course.grade({"ann.ipynb": course.work("ann")} if own_work_arrives else {})["ann"]
    assert (ann["square"], ann["why"]) == ("2" if own_work_arrives else "", "")
    assert "Nearly." not in course.feedback("ann")
    assert (course.root / "autograded/ann/quiz/quiz.ipynb").exists() == own_work_arrives


def test_the_same_work_graded_afresh_keeps_its_marks(course, first_run):
    shutil.rmtree(course.root / "results")
    assert course.grade(first_run[1])["ann"]["total"] == "9.5"


@pytest.mark.parametrize("maximum", [3, 4.5])
def test_a_new_maximum_returns_an_answer_to_the_queue(course, maximum):
    cells = quiz_cells()
    find({"cells": cells}, "why").metadata.nbgrader.points = maximum
    assign(course.folder, ROSTER, save_master(course.folder / "quiz.ipynb", cells))
    ann = course.grade({})["ann"]
    assert (ann["why"], ann["unmarked"], ann["square"]) == ("", "1", "0.5")


def test_a_course_folder_of_release_0_2_0_opens_whole(tmp_path):
    """The zip was made by that release: see the README inside it."""
    with zipfile.ZipFile(Path(__file__).with_name("course-0.2.0.zip")) as archive:
        archive.extractall(tmp_path)
    course = Course(tmp_path)
    paths = [course.root / "assigned/quiz.json", course.root / "source/quiz/quiz.ipynb"]
    before = [path.read_bytes() for path in paths]
    secret = json.loads((course.root / "course.json").read_bytes())["secret"]
    totals = [["id", "name", "quiz"], ["007", "Zoë Brontë", "7.5"], ["ben", "Ben Okafor", "8"]]
    totals += [["cut", "Cy", ""], ["away", "Ed", ""]]
    assert course.export() == totals

    for path in (tmp_path / "in").iterdir():
        os.utime(path, (10**9, 10**9))  # saved before the late work was graded
    for grade in (lambda: course.grade({}), lambda: course.grade_path(tmp_path / "in")):
        sheet = grade()
        statuses = ["flagged", "graded", "unreadable", "missing"]
        assert [row["status"] for row in sheet.values()] == statuses
        assert course.export() == totals
    assert "Say <em>why</em>." in course.feedback("ben")
    assert [path.read_bytes() for path in paths] == before
    assert json.loads((course.root / "course.json").read_bytes()) == {"format": 2, "secret": secret}
    assert "configure(c)" in (course.root / "nbgrader_config.py").read_text(encoding="utf-8")
