"""Which columns of a roster or a marks sheet say who a student is."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from grader.gradebook.sheets import Row, Tab, Table, label

# Letter case, accents, spaces and punctuation do not matter. Earlier headings count over later.
HEADINGS = {
    "student": "student, roster identifier, étudiant, estudiante, alumno, aluno, studente",
    "id": "id",
    "username": """username, login, login id, sis login id, netid, andrew id, user id,
        student login, student username, login name, uniqname, sunet id, utorid, unikey, crsid,
        zid, computing id, directory id, anmeldename, benutzername, nom d'utilisateur,
        nombre de usuario, nome de usuário, nome utente, gebruikersnaam, логин, 用户名, ユーザ名""",
    "sid": """sid, student id, student number, id number, sis user id, orgdefinedid, sis id,
        uid, uin, student no, student id number, university id, campus id, emplid, banner id,
        roll number, roll no, registration number, matriculation number, matric no, id-nummer,
        matrikelnummer, matrikelnr, numéro d'identification, numéro d'étudiant, numéro étudiant,
        matricule, número de id, número de identificação, matrícula, matricola,
        codice identificativo, studentnummer, индивидуальный номер,
        学号, 學號, 学籍番号, idナンバー, 학번""",
    "email": """email, email address, student email, email id, mail, e-mail-adresse,
        e-mailadres, courriel, adresse de courriel, adresse e-mail, correo, correo electrónico,
        dirección de correo, endereço de email, indirizzo email, адрес электронной почты,
        电子邮件地址, 邮箱, メールアドレス, 이메일""",
    "github": "github username, github, github login",
    "name": """name, full name, student name, sortable name, last first, last name first name,
        vollständiger name, nom complet, nom, nombre completo, nombre, nome completo, nome,
        volledige naam, naam, фио, 姓名, 氏名, 이름""",
    "first": """first name, given name, preferred/first name, first, forename, given names,
        vorname, prénom, voornaam, имя, 名""",
    "last": """last name, surname, family name, last, nachname, nom de famille, apellido,
        apellidos, sobrenome, cognome, achternaam, фамилия, 姓""",
}
IDS = ("student", "id", "username", "sid", "email", "github")
GROUP = ("group", "group name", "team")

# Autolab's roster has no header, and it takes CMU's registrar's with or without one.
AUTOLAB = {1: "email", 2: "last name", 3: "first name"}
CMU = {5: "last name", 6: "first name", 8: "username", 9: "email"}
CMU_WIDTHS = (29, 32, 34)
_EMAIL = r"[^@\s]+@[^@\s]+"
# What a column holds, by its cells. A short number may count rows, so it is no id.
_SHAPES = {
    "email": _EMAIL,
    "sid": r"#?[A-Za-z]{0,3}\d{5,}",
    "username": r"#?[a-z][a-z\d._-]+",
    "name": r"[^\W\d_a-z][^\d@]*",
}


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", label(heading)))


_FIELDS = {_plain(each): field for field, known in HEADINGS.items() for each in known.split(",")}
_RANKS = {heading: rank for rank, heading in enumerate(_FIELDS)}


def field_of(heading: str) -> str | None:
    return _FIELDS.get(_plain(heading))


def is_header(row: list[str]) -> bool:
    """A row with an address is a person's, though their role may be Student."""
    return any(map(field_of, row)) and not any(re.fullmatch(_EMAIL, cell) for cell in row)


def of_people(table: Table, *, canvas: bool) -> dict[str, int]:
    """The position of each field that the table has."""
    ranked = [(_RANKS.get(_plain(heading), -1), n) for n, heading in enumerate(table.header.cells)]
    columns: dict[str, int] = {}
    for _, n in sorted(ranked):
        if field := field_of(table.header.cells[n]):
            columns.setdefault(field, n)
    if canvas:
        renamed = {"student": "name", "id": "canvas_id"}
        return {renamed.get(field, field): n for field, n in reversed(columns.items())}
    if "github" in columns and (identifier := table.column("identifier")) is not None:
        columns["student"] = identifier
        columns.pop("name", None)  # whatever they call themselves on GitHub
    if "id" in columns:
        columns.setdefault("sid" if "student" in columns else "student", columns.pop("id"))
    return columns


def full_name(said: Mapping[Any, str]) -> str:
    """The word for a name may also mean one half of it, as Nom does beside Prénom."""
    name, first, last = (said.get(field, "") for field in ("name", "first", "last"))
    if name and (bool(first) == bool(last) or (first or last) in name):
        return name
    return f"{first or name} {last or name}".strip()


def supplied(tab: Tab) -> Table | None:
    """A list with no header that we know, under one that follows from its layout or its cells."""
    shaped, width = _shaped(tab.rows), max((len(row.cells) for row in tab.rows), default=0)
    has_one_term = len({row.cells[0] for row in tab.rows}) == 1
    if width in CMU_WIDTHS and 8 in shaped["username"]:
        named = CMU
    elif 1 in shaped["email"] and (width >= 10 or (width >= 4 and has_one_term)):
        named = AUTOLAB
    elif width == 1 and not shaped["email"]:
        named = {0: "student"}
    else:
        named = {found[0]: shape for shape, found in shaped.items() if len(found) == 1}
        if len(names := shaped["name"]) == 2:
            named |= dict(zip(names, ("first name", "last name"), strict=True))
    if not named:
        return None
    # Rows above the first that has an id are a title, or a header in another language.
    ids = [
        (n, shape) for shape in ("email", "sid", "username") for n in shaped[shape] if n in named
    ]
    fitting = (n for n, row in enumerate(tab.rows) if any(_fits(row, *column) for column in ids))
    header = Row(tab.where, [named.get(n, "") for n in range(width)])
    return Tab(tab.where, tab.title, [header, *tab.rows[next(fitting, 0) :]]).table(0)


def _shaped(rows: list[Row]) -> defaultdict[str, list[int]]:
    """By shape, the columns in which most cells have it and differ, as a section's do not."""
    found: defaultdict[tuple[int, str], set[str]] = defaultdict(set)
    for row in rows:
        for n, cell in enumerate(row.cells):
            found[n, _shape(cell)].add(cell)
    best: dict[int, str] = {}
    for (n, shape), count in Counter(
        {key: len(cells) for key, cells in found.items()}
    ).most_common():
        if shape and count >= max(len(rows) / 2, len(rows[:2])):
            best.setdefault(n, shape)
    columns = defaultdict(list)
    for n, shape in sorted(best.items()):
        columns[shape].append(n)
    return columns


def _shape(cell: str) -> str:
    return next((shape for shape, pattern in _SHAPES.items() if re.fullmatch(pattern, cell)), "")


def _fits(row: Row, position: int, shape: str) -> bool:
    """An odd id, such as 1ada or Ada.Q, is still no heading."""
    cell = "".join(row.cells[position : position + 1])
    return _shape(cell) == shape or bool(row.cells[1:] and re.fullmatch(r"\S*(\d|\.\w)\S*", cell))
