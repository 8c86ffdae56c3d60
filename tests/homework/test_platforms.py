"""From each platform's roster, through its zip, to its import file. No live platform is used."""

import json
import zipfile

import pytest
from classroom import Course, assign, find, lecturekit, needs_sandbox, quiz_cells, save_master

from lecturekit.course.homework.roster import read_roster

CANVAS = f"""\
Student,ID,SIS User ID,SIS Login ID,Section,quiz (9001),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,12.00,(read only)
"Lee, Ann",103,101,alee,STAT 101,,
"Okafor, Ben",101,102,bokafor,STAT 101,,
"Müller, Zoë",102,103,zmuller,STAT 101,,
"Rao, Dev",48214,104,drao,STAT 101,,
"Student, Test",48999,,{"a" * 40},STAT 101,,
"""
MOODLE = """\
\ufeffFirst name,Last name,ID number,Email address,Groups
Ann,Lee,101,alee@example.edu,
Ben,Okafor,102,bokafor@example.edu,
Zoë,Müller,103,zmuller@example.edu,
Dev,Rao,104,drao@example.edu,
"""
WORKSHEET = """\
Identifier,Full name,Email address,Status,Grade,Last modified (grade),Feedback comments
Participant 7301,Ann Lee,alee@example.edu,No submission,,-,
Participant 101,Ben Okafor,bokafor@example.edu,Submitted for grading,,-,
Participant 7303,Zoë Müller,zmuller@example.edu,Submitted for grading,,-,
Participant 7304,Dev Rao,drao@example.edu,Submitted for grading,,-,
"""
HEADING = "quiz [Total Pts: 12 Score] |664617"
BLACKBOARD = f"""\
Last Name,First Name,Username,Student ID,Last Access,Availability,{HEADING}
Lee,Ann,alee,101,2027-01-10 09:00:00,Yes,
Okafor,Ben,b_okafor,102,2027-01-10 09:00:00,Yes,
Müller,Zoë,zmuller,103,2027-01-10 09:00:00,Yes,
Rao,Dev,drao,104,2027-01-10 09:00:00,Yes,
"""
PDF = "%PDF-1.7"


@pytest.mark.parametrize(
    ("text", "student"),
    [
        ("id,name\n007,Zoë Brontë\n", "007"),
        ("\ufeffName;ID\r\n\r\nZoë Brontë; 007 \r\n", "007"),
        ("First name,Last name,Student ID\nZoë,Brontë,007\n", "007"),
        ("LastName;FirstName;ID;SIS Login ID;Section\nBrontë;Zoë;5;zb;A\n", "zb"),
        ('Student,ID,Section,hw1 (1)\n"Brontë, Zoë",5,A,\n"Student, Test",6,A,\n', "5"),
        ("Last Name,First Name,Username,Student ID\nBrontë,Zoë,zb,\nA,B,ab_previewuser,\n", "zb"),
        ("First name,Last name,Email address,Groups\nZoë,Brontë,z@example.edu,\n", "z@example.edu"),
        ("Vorname,Nachname,E-Mail-Adresse,Gruppen\nZoë,Brontë,z@example.edu,\n", "z@example.edu"),
        ("ID,Name,E-Mail,Bestwertung\nTeilnehmer/in7,Zoë Brontë,z@x.de,30.00\n", "z@x.de"),
        ("ID,Name,Email\nstudent01,Zoë Brontë,z@example.edu\n", "student01"),
    ],
)
def test_a_roster_is_read_as_it_comes(tmp_path, text, student):
    (tmp_path / "roster.csv").write_bytes(text.encode())
    students = read_roster(tmp_path / "roster.csv").students
    assert {key: entry["name"] for key, entry in students.items()} == {student: "Zoë Brontë"}


def test_blackboards_xls_is_read_as_the_text_that_it_is(tmp_path):
    (tmp_path / "gc.xls").write_text("\ufeff" + BLACKBOARD.replace(",", "\t"), encoding="utf-16-le")
    assert read_roster(tmp_path / "gc.xls").students["103"]["name"] == "Zoë Müller"


def test_rows_that_are_not_students_are_named(tmp_path, capsys):
    assert assign(tmp_path, CANVAS) == 0
    said = capsys.readouterr().out
    assert all(row in said for row in ("Manual Posting", "Points Possible", "Student, Test"))
    assert "4 handouts" in said


def test_a_platforms_roster_adds_to_students_who_are_there_already(tmp_path):
    assign(tmp_path, "id,name\nalee,Ann Lee\n48214,Dev Rao\n")
    assert assign(tmp_path, CANVAS) == 0
    students = json.loads((tmp_path / "course/assigned/quiz.json").read_bytes())
    assert list(students) == ["alee", "48214", "102", "103"]


def outcomes(sheet):
    return {student: (row["status"], row["score"]) for student, row in sheet.items()}


def feedback_names(course):
    with zipfile.ZipFile(course.root / "feedback/quiz.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


@needs_sandbox
def test_canvas(tmp_path, capsys):
    assign(tmp_path, CANVAS)
    course = Course(tmp_path)
    sheet = course.grade(
        {
            "okaforben_101_900_quiz.ipynb": course.work("102", why="Final."),
            "okaforben_101_99_quiz-1.ipynb": course.work("102", why="Draft."),
            "mllerzo_LATE_102_901_101.ipynb": course.work("103", top_answer="big = 1"),
            "mllerzo_LATE_102_text.html": "<p>Sorry.</p>",
            "raodev_48214_902_quiz.pdf": PDF,
            "studenttest_48999_903_quiz.ipynb": course.work("101"),
        }
    )
    assert outcomes(sheet) == {
        "101": ("missing", ""),
        "102": ("flagged", "7"),
        "103": ("graded", "3"),
        "104": ("unreadable", ""),
    }
    assert [row["late"] for row in sheet.values()] == ["", "", "late", ""]
    assert course.held() == ["studenttest_48999_903_quiz.ipynb"]
    pages = feedback_names(course)
    prefixes = ["okaforben_101_900_", "mllerzo_LATE_102_901_", "raodev_48214_902_"]
    assert list(pages) == [f"{prefix}feedback.html" for prefix in prefixes]
    assert "Final." in pages["okaforben_101_900_feedback.html"]

    course.mark("102", "why", 4.5)
    assert course.export() is None
    assert "quiz of 103 has 1 unmarked" in capsys.readouterr().err
    assert [row[-1] for row in course.export("--partial")[2:]] == ["", "11.5", "", ""]
    course.mark("103", "why", 0)
    assert course.export() == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "quiz (9001)"],
        ["    Points Possible", "", "", "", "", "12"],
        ["Lee, Ann", "103", "101", "alee", "STAT 101", ""],
        ["Okafor, Ben", "101", "102", "bokafor", "STAT 101", "11.5"],
        ["Müller, Zoë", "102", "103", "zmuller", "STAT 101", "3"],
        ["Rao, Dev", "48214", "104", "drao", "STAT 101", ""],
    ]


@needs_sandbox
def test_moodle(tmp_path):
    assign(tmp_path, MOODLE)
    course = Course(tmp_path)
    files = {
        "Ben Okafor_101_assignsubmission_file/quiz.ipynb": course.work("102"),
        "Ben Okafor_101_assignsubmission_onlinetext/onlinetext.html": "<p>Thanks.</p>",
        "Zoë Müller_7303_assignsubmission_file_quiz.pdf": PDF,
        "Participant_7304_assignsubmission_file_/quiz.ipynb": "damaged",
    }
    assert list(outcomes(course.grade(files)).values()) == [
        ("missing", ""),
        ("graded", "7"),
        ("unreadable", ""),
        ("missing", ""),
    ]
    assert course.held() == ["Participant_7304_assignsubmission_file_/quiz.ipynb"]
    assert list(feedback_names(course)) == [
        "Ben Okafor_101_assignsubmission_file/feedback.html",
        "Zoë Müller_7303_assignsubmission_file_feedback.html",
    ]
    course.mark("102", "why", 5)
    assert course.export()[:3:2] == [
        ["First name", "Last name", "ID number", "Email address", "Groups", "quiz"],
        ["Ben", "Okafor", "102", "bokafor@example.edu", "", "12"],
    ]

    assign(tmp_path, WORKSHEET)  # which alone says who the anonymous participants are
    assert course.grade(files)["104"]["status"] == "unreadable"
    assert course.held() == []
    header, _, ben, *_ = course.export()
    ben = dict(zip(header, ben, strict=True))
    wanted = ("Identifier", "Grade", "Last modified (grade)")
    assert [ben[column] for column in wanted] == ["Participant 101", "12", "-"]


@needs_sandbox
def test_blackboard_with_two_sets(tmp_path):
    assign(tmp_path, BLACKBOARD)
    course = Course(tmp_path)
    first, second = (f"STAT 101_b_okafor_attempt_2027-01-{day}-09-00-00" for day in ("09", "14"))
    zoe = "STAT 101_zmuller_attempt_2027-01-14-10-00-00"
    sheet = course.grade(
        {
            f"{first}_z.ipynb": course.work("102", why="Draft."),
            f"{second}_a.ipynb": course.work("102", why="Final."),
            f"{zoe}_quiz.ipynb": course.work("103"),
            **{f"{prefix}.txt": "A receipt" for prefix in (first, second, zoe)},
        }
    )
    assert [row["status"] for row in sheet.values()] == ["missing", "flagged", "graded", "missing"]
    assert (sheet["102"]["file"], sheet["103"]["notes"]) == (f"{second}_a.ipynb", "")
    assert course.held() == []
    course.mark("102", "why", 1)
    course.mark("103", "why", 2)

    cells = quiz_cells()[:-2]
    assign(tmp_path, BLACKBOARD, save_master(tmp_path / "short.ipynb", cells))
    work = course.root / "solutions/short/101.ipynb"
    assert lecturekit("grade", "short", work, "--course", course.root) == 0
    assert course.export() == [
        ["Last Name", "First Name", "Username", "Student ID", HEADING, "short"],
        ["Lee", "Ann", "alee", "101", "", "7"],
        ["Okafor", "Ben", "b_okafor", "102", "8", ""],
        ["Müller", "Zoë", "zmuller", "103", "9", ""],
        ["Rao", "Dev", "drao", "104", "", ""],
    ]
    find({"cells": cells}, "top").source = "assert big == 6"
    assign(tmp_path, BLACKBOARD, save_master(tmp_path / "short.ipynb", cells))
    assert course.export() is None  # the corrected set has not been graded again
    assert course.export("quiz")[0][-1] == HEADING
