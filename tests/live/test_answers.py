"""A student's answers are kept, whatever becomes of the lesson or of the file."""

import json
from pathlib import Path

import nbformat
import pytest
from drawing import ask

import lecturekit as lk
from lecturekit.course.refresh import refresh
from lecturekit.live import answers

FILE = Path(answers.NAME)
FORMAT_1 = '{"format": 1, "answers": {"How many?": {"attempt": "6/2", "checked": true}}}'
THREE = {"attempt": "6/2", "checked": True}

pytestmark = pytest.mark.usefixtures("shell")


def how_many(label="**Exercise 1.**", answer=3):
    return lk.exercise.number(f"{label} How\n    many?", answer)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_of_format_1_opens_and_is_marked_by_the_lesson_as_it_now_is(encoding):
    FILE.write_text(FORMAT_1, encoding=encoding)
    assert how_many("**Exercise 12.**").widget.state == THREE
    assert lk.exercise.progress().widget.state == {"done": 1, "total": 1}
    assert how_many(answer=4).widget.state == THREE
    assert lk.exercise.progress().widget.state == {"done": 0, "total": 1}


def test_the_answers_to_other_lessons_survive_a_save_and_a_new_start():
    other, count = lk.exercise.number("How far?", 1), lk.exercise.progress()
    assert other.widget and count.widget
    FILE.write_text(FORMAT_1)  # by another kernel, after this one has looked
    ask(other, "keep", {"attempt": "1", "checked": True})
    assert json.loads(FILE.read_text())["answers"].keys() == {"How many?", "How far?"}
    assert count.widget.state["done"] == 1
    ask(count, "reset")
    assert json.loads(FILE.read_text()) == json.loads(FORMAT_1) and other.widget.state == {}


def test_choices_with_the_same_words_are_told_apart():
    first, second = (lk.exercise.choice("Which?", {x: "Yes.", "No": "No."}, x) for x in "AB")
    ask(first, "keep", {"attempt": "No", "checked": True})
    assert second.widget.state == {}


@pytest.mark.parametrize(
    "content",
    [b"", FORMAT_1[:-9].encode(), b"\xff\x00\xfe", b"[]", b"null", b'{"format": 2, "answers": {}}'],
)
def test_a_file_that_cannot_be_understood_is_set_aside_whole(content):
    FILE.write_bytes(content)
    assert how_many().widget.state == {} and FILE.read_bytes() == content
    assert not ask(how_many(), "keep", THREE)["trouble"]
    assert json.loads(FILE.read_text()) == json.loads(FORMAT_1)
    assert [path.read_bytes() for path in Path().glob("*unread*")] == [content]


@pytest.mark.parametrize("entry", ["3", [], {"attempt": 3}, {"checked": True}])
def test_a_damaged_entry_is_not_answered(entry):
    FILE.write_text(json.dumps({"format": 1, "answers": {"How many?": entry}}))
    assert how_many().widget.state == {}


def test_a_read_only_folder_keeps_answers_in_the_kernel_and_says_so(monkeypatch):
    def refuse(*_):  # permissions would not stop the superuser, who runs the tests in CI
        raise PermissionError("Permission denied")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", refuse)
        assert "Permission denied" in ask(how_many(), "keep", THREE)["trouble"]
        assert how_many().widget.state == THREE
    ask(lk.exercise.number("How far?", 1), "keep", {"attempt": "1", "checked": False})
    assert json.loads(FILE.read_text())["answers"]["How many?"] == THREE


def test_the_file_stays_beside_the_lesson_when_a_cell_changes_folder(monkeypatch, tmp_path):
    (tmp_path / "data").mkdir()
    monkeypatch.chdir("data")
    ask(how_many(), "keep", THREE)
    assert (tmp_path / FILE).exists()


def test_refresh_neither_shows_nor_changes_the_answers():
    source = "import lecturekit as lk\nlk.exercise.number('How many?', 3)\nlk.exercise.progress()"
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)]), "a.ipynb")
    refresh(Path("a.ipynb"))
    FILE.write_text(FORMAT_1)
    assert not refresh(Path("a.ipynb")) and FILE.read_text() == FORMAT_1
