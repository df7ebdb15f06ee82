import json
import shutil
from itertools import product

import numpy as np
import pytest

from simulation.engine.texts import Bank, BankError
from simulation.engine.texts import bank as bank_module
from simulation.engine.vocabulary import FRAMINGS, PERSONAS

CLEAN = '"Première"\n{"text": "Second\u2028line"}\n"Third"\n'


@pytest.fixture
def folder(tmp_path):
    for topic, angle, persona in product(("Wind_farms", "bus fares"), range(2), PERSONAS):
        path = tmp_path / topic / f"angle_{angle}" / f"{persona}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(f"{topic} {angle} {persona}"))
    return tmp_path


@pytest.fixture
def file(folder):
    """The file of the first topic, angle and persona."""
    return folder / "bus fares" / "angle_0" / "hothead.jsonl"


def posts(bank, framing="factual"):
    return [bank.post(0, 0, 0, FRAMINGS.index(framing), variant) for variant in range(3)]


def write(file, *lines):
    file.write_text("\n".join(map(json.dumps, lines)))


def refusal(folder):
    with pytest.raises(BankError) as caught:
        Bank.read(folder)
    message = str(caught.value)
    assert len(message.splitlines()) == 1
    return message


def test_topics_are_the_folder_names_in_alphabetical_order(folder):
    assert list(Bank.read(folder).topics) == ["bus fares", "Wind farms"]


def test_a_post_comes_from_the_file_of_its_topic_angle_and_persona(folder):
    bank = Bank.read(folder)
    for angle, (position, persona) in product(range(2), enumerate(PERSONAS)):
        assert bank.post(1, angle, position, 0, 65535) == f"Wind_farms {angle} {persona}"
    assert bank.post(*np.array([1, 1, 4, 2, 9], dtype=np.int8)) == "Wind_farms 1 rando"


def test_a_text_may_go_by_other_keys(folder, file):
    write(file, {"text": "a", "id": 1}, {"Content": "b"}, {"text": None, "post": "c"})
    assert posts(Bank.read(folder)) == ["a", "b", "c"]


def test_texts_of_the_asked_framing_are_preferred(folder, file):
    write(file, "a", {"text": "b", "framing": "Emotional"}, {"text": "c", "framing": "skeptical"})
    bank = Bank.read(folder)
    assert posts(bank, "emotional") == ["b", "b", "b"]
    assert posts(bank, "sceptical") == ["c", "c", "c"]
    assert posts(bank, "factual") == ["a", "b", "c"]


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(CLEAN.encode(), id="clean"),
        pytest.param(CLEAN.encode("utf-8-sig"), id="bom"),
        pytest.param(CLEAN.encode("utf-16"), id="utf-16"),
        pytest.param(CLEAN.encode("utf-16-be"), id="utf-16 without a bom"),
        pytest.param(CLEAN.replace("\n", "\r\n").encode(), id="crlf"),
        pytest.param(CLEAN.replace("\n", "\r").encode(), id="cr"),
        pytest.param(CLEAN.replace("\n", "\n \n\n").encode(), id="blank lines"),
        pytest.param(CLEAN.replace("\n", "\n\ufeff").encode(), id="joined files"),
        pytest.param(CLEAN.rstrip().encode(), id="no final newline"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(folder, file, data):
    file.write_bytes(data)
    assert posts(Bank.read(folder)) == ["Première", "Second\u2028line", "Third"]


def test_stray_files_and_letter_case_make_no_difference(folder, file):
    clean = Bank.read(folder).to_bytes()
    for name in ("__MACOSX", ".git"):
        (folder / name).mkdir()
    for place, name in product((folder, *file.parents[:2]), (".DS_Store", "README.md")):
        (place / name).write_bytes(b"\0\xff")
    file.rename(file.with_name("Hothead.JSONL"))
    file.parent.rename(file.parent.with_name("Angle_0"))
    assert Bank.read(folder).to_bytes() == clean


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"plain words", "not valid JSON at column 1"),
        (b'{"text": "cut sho', "Unterminated string"),
        (b"42", "expected a string"),
        (b'{"body": "a"}', "expected a string"),
        (b'{"text": ["a"]}', "expected a string"),
        (b'" "', "the text is empty"),
        (b'"a\\u0000"', "NUL"),
        (b'"a\\ud83d"', "lone surrogate"),
        (b'"caf\xe9"', "save the file as UTF-8"),
        (b'{"text": "a", "framing": "angry"}', "'angry' is not one of factual"),
        pytest.param(b'"' + b"a" * 2001 + b'"', "the limit is 2,000", id="long"),
        pytest.param(b"[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_a_bad_line_is_refused_with_its_file_line_and_cause(folder, file, line, cause):
    file.write_bytes(b'"fine"\r\n\r\n' + line)
    message = refusal(folder)
    assert message.startswith(f"{file}, line 3: ")
    assert cause in message


def test_a_text_may_have_2000_characters(folder, file):
    write(file, "😀" * 2000)
    assert posts(Bank.read(folder))[0] == "😀" * 2000


def test_an_empty_file_is_refused(folder, file):
    file.write_text("\n")
    assert refusal(folder) == f"{file}: holds no posts."


def test_what_is_missing_is_named(folder, file):
    file.unlink()
    assert refusal(folder).startswith(f"{file}: missing")
    file.mkdir()
    assert refusal(folder) == f"{file}: not an ordinary file."
    shutil.rmtree(file.parent)
    assert refusal(folder).startswith(f"{file.parent}: missing")
    assert refusal(folder / "nowhere").startswith(f"{folder / 'nowhere'}: ")


def test_too_few_or_too_many_topics_are_refused(folder, monkeypatch):
    monkeypatch.setattr(bank_module, "MAX_TOPICS", 2)
    (folder / "Third").mkdir()
    assert refusal(folder).endswith("this has 3.")
    (folder / "Third").rmdir()
    shutil.rmtree(folder / "Wind_farms")
    assert refusal(folder).endswith("this has 1.")


def test_two_folders_for_one_topic_are_refused(folder):
    (folder / "wind farms").mkdir()
    assert "names the same topic as" in refusal(folder)


def test_two_files_for_one_persona_are_refused(folder, file):
    twin = file.with_name("HOTHEAD.jsonl")
    if twin.exists():
        pytest.skip("this file system ignores letter case")
    write(twin, "a")
    assert "only in letter case" in refusal(folder)


def test_an_oversized_bank_is_refused_before_it_is_read(folder, file):
    with file.open("wb") as stream:
        stream.truncate(200_000_001)
    assert refusal(folder) == f"{folder}: the bank is over 200 MB."


def test_a_bank_survives_storage(folder, file):
    write(file, "é 😀", {"text": "b", "framing": "emotional"})
    bank = Bank.read(folder)
    stored = Bank.from_bytes(bank.to_bytes())
    assert stored.topics == bank.topics
    assert [posts(stored, name) for name in FRAMINGS] == [posts(bank, name) for name in FRAMINGS]
    assert stored.to_bytes() == bank.to_bytes()


def test_damaged_or_newer_stored_banks_are_refused(folder):
    data = Bank.read(folder).to_bytes()
    for damaged in (b"", data[:-5]):
        with pytest.raises(BankError, match="damaged"):
            Bank.from_bytes(damaged)
    with pytest.raises(BankError, match="has format 2"):
        Bank.from_bytes(b"\x02" + data[1:])
