"""Records in SQLite, queried the way ra-data-json-server asks for them."""

import sqlite3

RESOURCES = ("contacts", "tickets", "assets")

sqlite3.register_converter("BOOLEAN", lambda value: value == b"1")


class Table:
    def __init__(self, database: sqlite3.Connection, name: str) -> None:
        if name not in RESOURCES:
            raise KeyError(name)
        self.database, self.name = database, name
        self.columns = [column for (column,) in database.execute("SELECT name FROM pragma_table_info(?)", (name,))]

    def all(self) -> list[dict]:
        return [
            dict(zip(self.columns, row, strict=True)) for row in self.database.execute(f"SELECT * FROM {self.name}")
        ]

    def get(self, key: int) -> dict:
        return {record["id"]: record for record in self.all()}[key]

    def search(self, query: dict[str, str]) -> list[dict]:
        """Filter and sort, leaving the paging to the caller."""
        words = query.get("q", "").casefold().split()
        filters = {column: query[column].casefold() for column in self.columns if column in query}

        def matches(record: dict) -> bool:
            text = " ".join(value for value in record.values() if isinstance(value, str)).casefold()
            filtered = all(str(record[column]).casefold() == value for column, value in filters.items())
            return filtered and all(word in text for word in words)

        column = query.get("_sort", "id")
        return sorted(
            filter(matches, self.all()),
            key=lambda record: (record[column] is not None, record[column]),
            reverse=query.get("_order") == "DESC",
        )

    def create(self, values: dict) -> dict:
        return self.update(self.database.execute(f"INSERT INTO {self.name} DEFAULT VALUES").lastrowid, values)

    def update(self, key: int, values: dict) -> dict:
        for column in values.keys() & set(self.columns) - {"id"}:
            self.database.execute(f"UPDATE {self.name} SET {column} = ? WHERE id = ?", (values[column], key))
        return self.get(key)

    def delete(self, key: int) -> dict:
        record = self.get(key)
        self.database.execute(f"DELETE FROM {self.name} WHERE id = ?", (key,))
        return record
