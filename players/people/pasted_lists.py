"""Reads a list of people as it is pasted from a mail program, a spreadsheet or a note."""

import re
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

MOST_PEOPLE, MOST_CHARS = 500, 100_000
_LONGEST_NAME, _LONGEST_ADDRESS, _MOST_FAULTS_NAMED = 200, 254, 20
_WORD = re.compile(r'[^\s<>()",;]+')
_HEADING = re.compile(r"((first|last|full|user|sur) ?)?names?|(work )?e-?mail( address)?|address")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u202a\u202c"))


class Person(NamedTuple):
    name: str
    address: str

    def __str__(self) -> str:
        return f"{self.name} <{self.address}>" if all(self) else self.name or self.address


def read(text: str) -> list[Person]:
    """Refuses the whole list if any line is unclear, since mail cannot be taken back."""
    people: list[Person] = []
    faults = []
    for number, line in enumerate(text.translate(_INVISIBLE).splitlines(), 1):
        cells = (cell.strip(' "').lower() for cell in re.split("[\t,;]", line))
        if "@" not in line and any(map(_HEADING.fullmatch, cells)):
            if people and not any(person.address for person in people):
                faults.append(f"Line {number} has headings. Delete it, and any title above it.")
            continue
        try:
            people += _in_row(line) if "\t" in line.strip() else _in_sentence(line)
        except ValueError as error:
            faults.append(f"Line {number}, “{' '.join(line.split())[:80]}”: {error}")
        if len(people) > MOST_PEOPLE:
            raise ValidationError(f"Invite at most {MOST_PEOPLE} people at a time.")
    if (more := len(faults) - _MOST_FAULTS_NAMED) > 0:
        faults[_MOST_FAULTS_NAMED:] = [f"Further lines that cannot be read: {more:,}."]
    if faults or not people:
        raise ValidationError(faults or "Give at least one address or name.")
    return people


def _in_row(line: str) -> list[Person]:
    """A spreadsheet's row is one person, unless it has several addresses."""
    cells = [cell for cell in line.split("\t") if cell.strip()]
    places = [at for at, cell in enumerate(cells) if "@" in cell]
    if len(places) > 1:
        return [person for at in places for person in _in_sentence(cells[at])]
    # Cells after the name and the address, such as a job's title, are not wanted.
    return _in_entry(" ".join(cells[: max(2, places[0] + 1)] if places else cells))


def _in_sentence(line: str) -> list[Person]:
    people = []
    parts = _split(line, ";")
    for part in [",".join(parts)] if _is_pair(parts) else parts:
        entries = _split(part, ",")
        if _is_pair(entries):
            entries = [part]
        elif 0 < sum("@" in entry for entry in entries) < len(entries):
            raise ValueError("it is unclear whose address is whose. Give each person a line.")
        people += [person for entry in entries for person in _in_entry(entry)]
    return people


def _is_pair(entries: list[str]) -> bool:
    """As in "Silva, Ana <ana@example.com>", or a row of a CSV file."""
    return sorted("@" in entry for entry in entries) == [False, True]


def _split(text: str, mark: str) -> list[str]:
    """A mark between quotation marks is part of a name."""
    return [each for each in re.findall(f'(?:"[^"]*"|[^{mark}])+', text) if each.strip()]


def _in_entry(entry: str) -> list[Person]:
    found = [word for word in _WORD.findall(entry) if "@" in word]
    addresses = list(dict.fromkeys(map(_address, found)))
    rest = _WORD.sub(lambda word: "" if "@" in word[0] else word[0], entry)
    name = " ".join(re.sub(r'<\s*>|\(\s*\)|"', " ", rest).split()).strip(" ,:-")
    name = re.sub(r"^\((.*)\)$", r"\1", name)
    if "<" in name or ">" in name:
        raise ValueError("write a name and an address as Ana Silva <ana@example.com>.")
    if len(name) > _LONGEST_NAME:
        raise ValueError(f"a name may have {_LONGEST_NAME} characters.")
    if name and len(addresses) > 1:
        raise ValueError("it is unclear whose address is whose. Give each person a line.")
    if not addresses and not any(map(str.isalnum, name)):
        raise ValueError("it has no name or address.")
    return [Person(name, address) for address in addresses or [""]]


def _address(word: str) -> str:
    address = word.strip("'.").lower().removeprefix("mailto:")
    try:
        validate_email(address if len(address) <= _LONGEST_ADDRESS else "")
    except ValidationError:
        raise ValueError(f"{word[:80]} is not a whole address.") from None
    return address
