"""Seed and serve a Django site: django_site.py SUBJECT admin|unfold|jazzmin|rest PORT USER PASSWORD."""

import secrets
import sys
from pathlib import Path

import django
import records
from django.conf import settings
from django.contrib import admin
from django.core.management import call_command
from django.db import connection, models, transaction
from django.urls import include, path

EXTRA_APPS = {
    "admin": [],
    "unfold": ["unfold"],
    "jazzmin": ["jazzmin"],
    "rest": ["rest_framework", "django_filters"],
}
FIELDS = {"email": models.EmailField, "date": models.DateField, "int": models.IntegerField, "bool": models.BooleanField}
urlpatterns = []


def configure(subject, flavour):
    # An empty package gives the models an app to belong to.
    Path(subject).mkdir()
    sys.path.append(".")
    contrib = ["admin", "auth", "contenttypes", "sessions", "messages", "staticfiles"]
    processors = [
        "django.template.context_processors.request",
        "django.contrib.auth.context_processors.auth",
        "django.contrib.messages.context_processors.messages",
    ]
    settings.configure(
        SECRET_KEY=secrets.token_hex(),
        ALLOWED_HOSTS=["127.0.0.1"],
        ROOT_URLCONF=__name__,
        STATIC_URL="/static/",
        LOGIN_REDIRECT_URL="/",
        SESSION_COOKIE_NAME=f"{subject}_session",  # Cookies are shared between ports.
        DEFAULT_AUTO_FIELD="django.db.models.AutoField",
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{subject}.db"}},
        INSTALLED_APPS=[*EXTRA_APPS[flavour], *(f"django.contrib.{name}" for name in contrib), subject],
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
        ],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "APP_DIRS": True,
                "OPTIONS": {"context_processors": processors},
            }
        ],
        REST_FRAMEWORK={
            "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.PageNumberPagination",
            "PAGE_SIZE": 4,
            "DEFAULT_FILTER_BACKENDS": [
                "django_filters.rest_framework.DjangoFilterBackend",
                "rest_framework.filters.OrderingFilter",
            ],
        },
    )
    django.setup()


def make_field(column):
    if column.kind == "ref":
        return models.ForeignKey(column.values[0].title(), models.CASCADE)
    if column.kind == "note":
        return models.TextField(blank=True, help_text="Only staff can read this.")
    if column.kind in FIELDS:
        return FIELDS[column.kind]()
    return models.CharField(max_length=80, choices={v: v for v in column.values} if column.kind == "choice" else None)


def make_model(subject, table, columns):
    label = next(iter(columns))
    body = {name: make_field(column) for name, column in columns.items()}
    body |= {"__module__": subject, "__str__": lambda self: getattr(self, label)}
    body["Meta"] = type("Meta", (), {"ordering": ["id"]})
    model = type(table.title(), (models.Model,), body)
    with connection.schema_editor() as editor:
        editor.create_model(model)
    with transaction.atomic():
        for row in records.rows(subject, table):
            model(None, *row.values()).save()
    return model


def main(subject, flavour, port, user, password):
    configure(subject, flavour)
    # These read the settings as they load.
    import django_views
    from django.contrib.auth.models import Group, User

    call_command("migrate", verbosity=0)
    User.objects.create_superuser(user, f"{user}@example.org", password)
    for first, last in zip(records.FIRST[:8], records.LAST, strict=False):
        User.objects.create_user(first.lower(), f"{first.lower()}@example.org", first_name=first, last_name=last)
    Group.objects.bulk_create(Group(name=name) for name in ["Editors", "Front desk", "Managers"])
    tables = {make_model(subject, table, columns): columns for table, columns in records.SUBJECTS[subject].items()}
    if flavour == "rest":
        urlpatterns.append(path("auth/", include("rest_framework.urls")))
        urlpatterns.extend(django_views.rest_urls(tables))
    else:
        admin.site.site_header = f"{subject.title()} office"
        django_views.register_admins(tables, flavour)
        urlpatterns.append(path("admin/", admin.site.urls))
    call_command("runserver", f"127.0.0.1:{port}", "--noreload", "--insecure")


if __name__ == "__main__":
    main(*sys.argv[1:])
