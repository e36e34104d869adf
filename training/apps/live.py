"""Apps that run a server of their own. Each function seeds one and says how to start it."""

import json
import os
import shutil
import sys
from functools import partial
from pathlib import Path

import install
from app import HOST, PASSWORD, USER, App, Site
from sites import records

SITES = Path(__file__).resolve().with_name("sites")
CREDENTIALS = {"input[name=username]": USER, "input[name=password]": PASSWORD}


def pinned(package: str) -> str:
    return next(line for line in install.REQUIREMENTS.read_text().split() if line.startswith(f"{package}=="))


def table_pages(subject: str, *patterns: str) -> list[str]:
    return [pattern.format(table) for table in records.SUBJECTS[subject] for pattern in patterns]


def django_command(site: Site, subject: str, flavour: str) -> list[object]:
    return [site.tool("python"), SITES / "django_site.py", subject, flavour, site.port, USER, PASSWORD]


def django_admin(flavour: str, package: str, licence: str, subject: str, site: Site) -> App:
    pages = ["", "password_change/", "auth/user/", "auth/user/2/change/", "auth/group/add/"]
    pages += table_pages(subject, *(f"{subject}/{{}}/{view}" for view in ["", "add/", "3/change/", "5/delete/"]))
    pages += [f"{subject}/", *table_pages(subject, f"{subject}/{{}}/?q=ar")[:2]]
    command = django_command(site, subject, flavour)
    pages = [f"admin/{page}" for page in pages]
    return App(
        f"django-{flavour}", pinned(package), licence, command, pages, ("admin/login/?next=/admin/", CREDENTIALS)
    )


def rest_framework(site: Site) -> App:
    command = django_command(site, "festival", "rest")
    pages = ["", "auth/login/", *table_pages("festival", "{}/?page=2", "{}/3/", "{}/?format=api&ordering=-id")]
    login = ("auth/login/", CREDENTIALS)
    return App("django-rest-framework", pinned("djangorestframework"), "BSD-3-Clause", command, pages, login)


def sqladmin(site: Site) -> App:
    command = [site.tool("python"), SITES / "sql_site.py", "fleet", "sqladmin", site.port]
    pages = table_pages("fleet", "admin/{}/list", "admin/{}/create", "admin/{}/edit/4", "admin/{}/details/7")
    return App("sqladmin", pinned("sqladmin"), "BSD-3-Clause", command, pages)


def starlette_admin(site: Site) -> App:
    command = [site.tool("python"), SITES / "sql_site.py", "lettings", "starlette-admin", site.port]
    pages = table_pages("lettings", "admin/{}/list", "admin/{}/create", "admin/{}/edit/4", "admin/{}/detail/7")
    return App("starlette-admin", pinned("starlette-admin"), "MIT", command, pages)


def datasette(site: Site) -> App:
    site.run("python", SITES / "sql_site.py", "museum")
    command = [site.tool("datasette"), "museum.db", "--host", HOST, "--port", site.port]
    pages = [
        "",
        "museum",
        "museum?sql=select+title,medium+from+artwork",
        "museum/artwork?_facet=medium&width_cm__gt=30",
    ]
    pages += ["museum/artist?_facet=school&_sort=name", *table_pages("museum", "museum/{}", "museum/{}/3")]
    return App("datasette", pinned("datasette"), "Apache-2.0", command, pages)


def trac(site: Site) -> App:
    site.run("trac-admin", "tracker", "initenv", "Room planner", "sqlite:db/trac.db")
    site.run("python", SITES / "trac_seed.py", "tracker")
    command = [site.tool("tracd"), "--single-env", "--hostname", HOST, "--port", site.port, site.state / "tracker"]
    pages = """wiki wiki/WikiStart?action=edit wiki/WikiStart?action=delete timeline roadmap report report/1
        query?status=new newticket ticket/3 search?q=export prefs prefs/localization milestone/milestone1?action=edit
        milestone/milestone2?action=delete admin/general/basics admin/general/perm admin/general/logging
        admin/ticket/components admin/ticket/milestones admin/ticket/priority admin/ticket/versions"""
    return App("trac", pinned("trac"), "BSD-3-Clause", command, pages.split())


def roundup(site: Site) -> App:
    admin = partial(site.run, "roundup-admin", "-i", "tracker")
    admin("install", "classic", "sqlite", f"tracker_web={site.url('desk/')},mail_domain=example.org,mail_host={HOST}")
    # Outgoing mail goes to a file.
    config = site.state / "tracker" / "config.ini"
    config.write_text(config.read_text().replace("\ndebug = \n", "\ndebug = mail.log\n"))
    admin("initialise", PASSWORD)
    script = [f"create user username={name.lower()} realname={name} roles=User" for name in records.FIRST[:6]]
    script += [f"create keyword name={name}" for name in ["billing", "mobile", "security"]]
    for i, (title, _) in enumerate(records.tickets()):
        script.append(f'create issue title="{title}" priority={i % 5 + 1} status={i % 6 + 1} assignedto={i % 4 + 3}')
    admin(stdin="\n".join([*script, "commit", ""]))
    command = [site.tool("roundup-server"), "-n", HOST, "-p", site.port, "-t", "thread"]
    if os.getuid() == 0:
        # Roundup won't serve as root, so it drops to an unprivileged user.
        for path in site.state.rglob("*"):
            shutil.chown(path, "nobody")
        command += ["-u", "nobody"]
    command.append("desk=tracker")
    pages = """issue?@columns=id,title,status,assignedto&@group=priority issue3 issue8 issue?@template=item
        issue?@template=search user user3 user?@template=item keyword?@template=item query?@template=edit
        home?@template=classlist user?@template=forgotten status"""
    login = ("desk/", {"input[name=__login_name]": USER, "input[name=__login_password]": PASSWORD})
    return App("roundup", pinned("roundup"), "MIT", command, [f"desk/{page}" for page in pages.split()], login)


def adminer(site: Site) -> App:
    if not shutil.which("php"):
        sys.exit("Adminer needs PHP: apt-get install php-cli php-sqlite3")
    root = install.debian_package(site.workdir, "adminer", "4.8.1-1") / "usr/share/adminer"
    site.run("python", SITES / "sql_site.py", "league")
    shutil.copy(SITES / "adminer.php", site.state / "index.php")
    (site.state / "adminer.json").write_text(json.dumps({"root": str(root), "password": PASSWORD}))
    command = ["php", "-d", f"session.save_path={site.state}", "-S", f"{HOST}:{site.port}"]
    database = f"?sqlite=&username={USER}&db=league.db"
    views = """sql= dump= import= create= create=player indexes=team view= trigger=team foreign=player table=player
        select=team select=player select=sponsor edit=sponsor edit=player&where[id]=3"""
    pages = ["", database, *(f"{database}&{view}" for view in views.split())]
    login = (database, {"input[name='auth[password]']": PASSWORD})
    return App("adminer", "adminer 4.8.1-1 (Debian)", "Apache-2.0", command, pages, login)


SOURCES = [
    partial(django_admin, "admin", "django", "BSD-3-Clause", "library"),
    partial(django_admin, "unfold", "django-unfold", "MIT", "school"),
    partial(django_admin, "jazzmin", "django-jazzmin", "MIT", "clinic"),
    rest_framework,
    sqladmin,
    starlette_admin,
    datasette,
    trac,
    roundup,
    adminer,
]
