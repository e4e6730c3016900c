"""The book's exercises, and the schemes that are stored for `check`, by id."""

import json

from helpers.marking import scheme_from_json
from oddsbook.exercises.in_notebook import GENERATED
from tests.real_book import BOOK

EXERCISES = {each.id: each for name in BOOK.names() for each in BOOK.page(name).exercises}
SCHEMES = {
    record["id"]: scheme_from_json(record["scheme"])
    for path in sorted((BOOK.root / GENERATED).glob("*.json"))
    for record in json.loads(path.read_bytes())
}
