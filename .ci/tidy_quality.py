"""Measures the flow of `refinery suggest --flow` on tables whose clean form is known."""

import csv
import random
import string
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal, InvalidOperation
from pathlib import Path

REFINERY = Path(__file__).resolve().parent.parent / "refinery"
Table = list[list[str]]
Fault = Callable[[random.Random, dict[str, str]], None]


@dataclass
class Score:
    cells: int = 0
    dirty: int = 0
    changed: int = 0
    right: int = 0

    def __str__(self) -> str:
        return f"{self.dirty} of {self.cells} cells are dirty; {self.changed} are changed, {self.right} rightly"


def load(path: Path) -> Table:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def tidied(table: Table) -> Table:
    with tempfile.TemporaryDirectory() as folder:
        source, flow, output = (Path(folder, name) for name in ("in.csv", "flow.yaml", "out.csv"))
        with source.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(table)
        flow.write_bytes(refinery("suggest", source, "--flow"))
        refinery("run", flow, "--output", output)
        return load(output)


def refinery(*arguments: str | Path) -> bytes:
    done = subprocess.run([REFINERY, *arguments], capture_output=True)
    if done.returncode != 0:
        raise ValueError(f"exit {done.returncode}: {done.stderr.decode().strip()}")
    return done.stdout


def by_value(cell: str) -> Decimal | str:
    try:
        return Decimal(cell) if cell[-1:].isdigit() and cell == cell.strip() else cell
    except InvalidOperation:
        return cell


def score(dirty: Table, clean: Table) -> Score:
    """Fails if the flow drops a row or a column."""
    found = Score()
    for rows in zip(dirty[1:], clean[1:], tidied(dirty)[1:], strict=True):
        for before, wanted, after in zip(*(map(by_value, row) for row in rows), strict=True):
            found.cells += 1
            found.dirty += before != wanted
            found.changed += after != before
            found.right += after != before and after == wanted
    return found


def dirtied(clean: Table, faults: list[Fault], share: float = 0.03) -> Table:
    """Each fault strikes this share of the rows, the same ones each time."""
    chance = random.Random(1)
    dirty = [clean[0]]
    for cells in clean[1:]:
        row = dict(zip(clean[0], cells))
        for fault in faults:
            if chance.random() < share:
                fault(chance, row)
        dirty.append(list(row.values()))
    return dirty


def edit(column: str, change: Callable[[random.Random, str], str]) -> Fault:
    def fault(chance: random.Random, row: dict[str, str]) -> None:
        if row[column] not in ("", "NA"):
            row[column] = change(chance, row[column])

    return fault


def slip(chance: random.Random, text: str) -> str:
    at = chance.randrange(max(1, len(text) - 1))
    letter = chance.choice(string.ascii_uppercase if text.isupper() else string.ascii_lowercase)
    head, here, after, tail = text[:at], text[at], text[at + 1 : at + 2], text[at + 2 :]
    return head + chance.choice([after, here + here + after, letter + after, after + here]) + tail


def written(*forms: str) -> Callable[[random.Random, str], str]:
    return lambda chance, text: chance.choice(forms).format(text)


def dated(*forms: str) -> Callable[[random.Random, str], str]:
    return lambda chance, text: date.fromisoformat(text).strftime(chance.choice(forms))


def garbled(_: random.Random, text: str) -> str:
    return text.encode().decode("latin-1")


def swap(one: str, other: str) -> Fault:
    return lambda _, row: row.update({one: row[other], other: row[one]})


def run_into(one: str, other: str) -> Fault:
    return lambda _, row: row.update({one: f"{row[one]} {row[other]}".strip(), other: ""})


def placeholder(column: str, *marks: str) -> Fault:
    return lambda chance, row: row.update({column: row[column] or chance.choice(marks)})


TOWNS = {
    "Köln": "DE", "Düsseldorf": "DE", "Hamburg": "DE", "Homburg": "DE", "Orléans": "FR", "Besançon": "FR",
    "Marseille": "FR", "Málaga": "ES", "Valencia": "ES", "Palencia": "ES", "Göteborg": "SE", "Kraków": "PL",
}  # fmt: skip
WARES = {
    "Desk lamp": "Lighting", "Floor lamp": "Lighting", "Office chair": "Furniture", "Bookshelf": "Furniture",
    "Cable 2 m": "Electrical", "Cable 3 m": "Electrical", "Kettle": "Kitchen", "Frying pan": "Kitchen",
}  # fmt: skip


def orders() -> Table:
    """A made-up shop, with real names that are nearly alike."""
    chance = random.Random(2)
    zips = {f"{chance.randrange(100_000):05}": town for town in list(TOWNS) * 3}
    names = ["José", "Zoë", "Anna", "Anne", "Hanna", "Søren", "Maria", "Mario", "Marie", "François"]
    table = [["id", "day", "name", "email", "zip", "town", "country", "ware", "group", "price", "kg", "age", "status"]]
    for number in range(2_000):
        code, ware = chance.choice(list(zips)), chance.choice(list(WARES))
        table.append([
            str(number), str(date(2025, 1, 1) + timedelta(chance.randrange(365))), chance.choice(names),
            f"c{number}@example.org", code, zips[code], TOWNS[zips[code]], ware, WARES[ware],
            f"{chance.uniform(5, 3000):.2f}", f"{chance.uniform(0.2, 30):.1f}",
            "" if chance.random() < 0.3 else str(chance.randrange(18, 90)),
            chance.choices(["shipped", "pending", "returned", "cancelled", "unshipped"], [70, 20, 6, 4, 0.3])[0],
        ])  # fmt: skip
    return table


ORDER_FAULTS = [
    edit("day", dated("%d/%m/%Y", "%b %d, %Y", "%Y.%m.%d")),
    edit("name", garbled),
    edit("town", lambda chance, _: chance.choice(list(TOWNS))),
    edit("town", slip),
    edit("town", garbled),
    edit("ware", slip),
    edit("group", written("")),
    edit("price", lambda _, text: f"${Decimal(text):,}"),
    edit("kg", written("{} kg", "{}kg", "{} KG")),
    placeholder("age", "?", "unknown", "-999", "N/A"),
    edit("status", slip),
    edit("status", lambda _, text: text.upper()),
    swap("name", "email"),
    run_into("town", "country"),
]
PLANE_FAULTS = [
    edit("type", slip),
    edit("manufacturer", slip),
    edit("model", slip),
    edit("engine", slip),
    edit("engine", written(" {}", "{} ")),
    edit("seats", written("{} seats")),
    edit("engines", written("")),
    swap("tailnum", "engine"),
]
