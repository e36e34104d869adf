"""Seed SUBJECT.db in the current folder: sql_site.py SUBJECT. Add `sqladmin|starlette-admin PORT` to serve it."""

import enum
import html
import sys

import records
import sqlalchemy as sa
from sqlalchemy import orm

TYPES = {"date": sa.Date, "int": sa.Integer, "bool": sa.Boolean, "note": sa.Text}


class Base(orm.DeclarativeBase):
    pass


def make_model(table, columns):
    label = next(iter(columns))
    body = {"__tablename__": table, "id": sa.Column(sa.Integer, primary_key=True)}
    body["__str__"] = body["__admin_repr__"] = lambda self, request=None: getattr(self, label)
    body["__admin_select2_repr__"] = lambda self, request: f"<span>{html.escape(str(self))}</span>"
    for name, column in columns.items():
        if column.kind == "ref":
            body[f"{name}_id"] = sa.Column(sa.ForeignKey(f"{column.values[0]}.id"))
            body[name] = orm.relationship(column.values[0].title())
        else:
            kind = TYPES.get(column.kind, sa.String(80))
            if column.kind == "choice":
                kind = sa.Enum(enum.StrEnum(name, {value: value for value in column.values}))
            body[name] = sa.Column(kind, nullable=name != label)
    return type(table.title(), (Base,), body)


def seed(subject):
    tables = records.SUBJECTS[subject]
    models = {table: make_model(table, columns) for table, columns in tables.items()}
    engine = sa.create_engine(f"sqlite:///{subject}.db")
    Base.metadata.create_all(engine)
    with engine.begin() as connection:
        for table, columns in tables.items():
            names = [f"{name}_id" if column.kind == "ref" else name for name, column in columns.items()]
            rows = [dict(zip(names, row.values(), strict=True)) for row in records.rows(subject, table)]
            connection.execute(sa.insert(models[table]), rows)
    return engine, models


def mount_sqladmin(app, engine, models, subject):
    from sqladmin import Admin, ModelView

    admin = Admin(app, engine, title=subject.title())
    for table, model in models.items():
        names = list(records.SUBJECTS[subject][table])
        options = {
            "column_list": ["id", *names],
            "column_searchable_list": names[:1],
            "column_sortable_list": names[:1],
        }
        admin.add_view(type(ModelView)(f"{table}View", (ModelView,), options, model=model))


def mount_starlette_admin(app, engine, models, subject):
    from starlette_admin.contrib.sqla import Admin, ModelView

    admin = Admin(engine, title=subject.title())
    for model in models.values():
        admin.add_view(ModelView(model))
    admin.mount_to(app)


def main(subject, flavour=None, port=None):
    engine, models = seed(subject)
    if flavour:
        import uvicorn
        from starlette.applications import Starlette

        app = Starlette()
        {"sqladmin": mount_sqladmin, "starlette-admin": mount_starlette_admin}[flavour](app, engine, models, subject)
        uvicorn.run(app, host="127.0.0.1", port=int(port))


if __name__ == "__main__":
    main(*sys.argv[1:])
