"""Made-up tables, one subject for each database app so that their screens share few words."""

import random
from dataclasses import dataclass
from datetime import date, timedelta

ROWS = 36
FIRST_NAMES = "Amara Bruno Chen Dalia Emil Farah Goran Hana Ivo Jamal Keiko Lars Mina Noor Oscar Priya Rosa Tomas"
LAST_NAMES = "Abara Berg Costa Dunn Eze Fontaine Gill Haddad Ito Jansen Kovac Lund Moreno Novak Okafor Park Reyes"
FIRST, LAST = FIRST_NAMES.split(), LAST_NAMES.split()
NOTES = ["Check again next month.", "Moved from the old register.", "Waiting for a signature.", "Confirmed by phone."]


@dataclass(frozen=True)
class Column:
    """kind is text, choice, ref, email, date, int, bool or note. A ref's only value names an earlier table."""

    kind: str
    values: tuple[str, ...] = ()


def choice(values: str) -> Column:
    return Column("choice", tuple(values.split()))


def titles(starts: str, ends: str) -> Column:
    return Column("text", tuple(f"{start} {end}" for start in starts.split() for end in ends.split()))


def ref(table: str) -> Column:
    return Column("ref", (table,))


PERSON = titles(" ".join(FIRST), " ".join(LAST))
EMAIL, DATE, INT, BOOL, NOTE = map(Column, ["email", "date", "int", "bool", "note"])

# The first column of a table is its label.
SUBJECTS = {
    "library": {
        "author": {"name": PERSON, "email": EMAIL, "country": choice("Chile Ghana Japan Norway"), "biography": NOTE},
        "book": {
            "title": titles("Silent Hidden Last Paper Distant Broken", "Harbour Letters Orchard Atlas Bridge Tower"),
            "author": ref("author"), "genre": choice("Crime History Poetry Travel"), "published": DATE,
            "copies": INT, "on_shelf": BOOL, "summary": NOTE,
        },
        "loan": {"borrower": PERSON, "book": ref("book"), "due": DATE, "state": choice("Out Overdue Returned")},
    },
    "school": {
        "teacher": {"name": PERSON, "email": EMAIL, "faculty": choice("Arts Languages Science"), "part_time": BOOL},
        "course": {
            "title": titles("Basic Applied Advanced Modern Practical Evening", "Algebra Drama French Biology Art Law"),
            "teacher": ref("teacher"), "term": choice("Autumn Spring Summer"), "seats": INT, "syllabus": NOTE,
        },
        "student": {"name": PERSON, "course": ref("course"), "enrolled": DATE, "guardian_email": EMAIL, "bus": BOOL},
    },
    "clinic": {
        "doctor": {"name": PERSON, "specialty": choice("Cardiology Dental Eyes General"), "room": INT, "on_call": BOOL},
        "patient": {"name": PERSON, "doctor": ref("doctor"), "email": EMAIL, "registered": DATE, "history": NOTE},
        "visit": {
            "reason": titles("Annual Urgent First Repeat Remote Routine", "checkup scan test review therapy referral"),
            "patient": ref("patient"), "day": DATE, "status": choice("Booked Cancelled Seen"), "insured": BOOL,
        },
    },
    "festival": {
        "venue": {
            "name": titles("North Old Royal Canal Garden Union", "Hall Stage Theatre Tent Club Arena"),
            "capacity": INT, "zone": choice("Centre Docks Uptown"), "step_free": BOOL,
        },
        "concert": {"performer": PERSON, "venue": ref("venue"), "day": DATE, "style": choice("Folk Jazz Opera Rock")},
        "volunteer": {"name": PERSON, "concert": ref("concert"), "email": EMAIL, "shifts": INT, "remarks": NOTE},
    },
    "fleet": {
        "driver": {"name": PERSON, "email": EMAIL, "licence_expires": DATE, "depot": choice("Airport East Quay")},
        "vehicle": {
            "label": titles("Blue Red White Grey Green Yellow", "van truck minibus pickup coach trailer"),
            "driver": ref("driver"), "fuel": choice("Diesel Electric Petrol"), "seats": INT, "in_service": BOOL,
        },
        "repair": {"mechanic": PERSON, "vehicle": ref("vehicle"), "booked": DATE, "hours": INT, "findings": NOTE},
    },
    "lettings": {
        "landlord": {"name": PERSON, "email": EMAIL, "verified": BOOL, "contact_by": choice("Email Phone Post")},
        "apartment": {
            "address": titles("Mill Station Church Bank Elm Castle", "Road Lane Square Court Row Street"),
            "landlord": ref("landlord"), "heating": choice("District Gas Solar"), "area": INT, "furnished": BOOL,
        },
        "lease": {"tenant": PERSON, "apartment": ref("apartment"), "starts": DATE, "months": INT, "terms": NOTE},
    },
    "museum": {
        "artist": {"name": PERSON, "school": choice("Abstract Baroque Realist Pop"), "living": BOOL},
        "artwork": {
            "title": titles("Blue Seated Small Untitled Golden Leaning", "Figure Window Study Vase Portrait Street"),
            "artist": ref("artist"), "medium": choice("Bronze Ink Oil Textile"), "acquired": DATE, "width_cm": INT,
        },
        "restoration": {"conservator": PERSON, "artwork": ref("artwork"), "finished": DATE, "report": NOTE},
    },
    "league": {
        "team": {
            "name": titles("Ashby Corley Denton Elmore Farley Holt", "Rovers United Athletic Town Rangers City"),
            "division": choice("First Premier Youth"), "points": INT,
        },
        "player": {"name": PERSON, "team": ref("team"), "position": choice("Back Keeper Wing"), "signed": DATE},
        "sponsor": {"contact": PERSON, "team": ref("team"), "email": EMAIL, "renewed": BOOL, "agreement": NOTE},
    },
}  # fmt: skip


def rows(subject: str, table: str) -> list[dict[str, object]]:
    """The same rows on every call. A ref holds the 1-based position of its parent row."""
    rng = random.Random(f"{subject}.{table}")

    def values(column: Column) -> list[object]:
        if column.kind == "text":
            return rng.sample(column.values, ROWS)
        draw = {
            "choice": lambda: rng.choice(column.values),
            "ref": lambda: rng.randint(1, 12),
            "email": lambda: f"{rng.choice(LAST).lower()}{rng.randint(1, 99)}@example.org",
            "date": lambda: date(2023, 1, 1) + timedelta(rng.randrange(900)),
            "int": lambda: rng.randint(1, 90),
            "bool": lambda: rng.random() < 0.6,
            "note": lambda: rng.choice(NOTES),
        }[column.kind]
        return [draw() for _ in range(ROWS)]

    columns = SUBJECTS[subject][table]
    return [dict(zip(columns, row, strict=True)) for row in zip(*map(values, columns.values()), strict=True)]


def tickets() -> list[tuple[str, str]]:
    """Summaries and descriptions for the issue trackers."""
    parts = ["Export", "Calendar sync", "Invoice preview", "Photo upload", "Room search"]
    faults = ["times out on large files", "ignores the time zone", "needs a keyboard shortcut", "shows stale results"]
    found = [(f"{part} {fault}", f"{part} {fault} since the last release.") for part in parts for fault in faults]
    random.Random(0).shuffle(found)
    return found
