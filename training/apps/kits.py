"""UI kits from npm, served as static files."""

import posixpath
import sys
from functools import partial
from pathlib import Path

import generated
import install
from app import HOST, App, Site


def file_server(site: Site, root: Path) -> list[object]:
    return [sys.executable, "-m", "http.server", "--bind", HOST, "--directory", root, site.port]


def demo_kit(name: str, spec: str, folder: str, pages: str, site: Site) -> App:
    """An MIT-licensed kit that ships finished demo pages."""
    root = install.npm_package(site.workdir, spec)
    paths = [posixpath.normpath(f"{folder}{page}.html") for page in pages.split()]
    return App(name, spec, "MIT", file_server(site, root), paths)


def generated_kit(name: str, spec: str, licence: str, write_pages, site: Site) -> App:
    """A kit that needs pages written around it. They find the package under kit/."""
    (site.state / "kit").symlink_to(install.npm_package(site.workdir, spec))
    return App(name, spec, licence, file_server(site, site.state), write_pages(site.state))


ADMIN_LTE_2 = """../index ../index2 tables/data tables/simple widgets UI/general UI/timeline mailbox/mailbox
    mailbox/compose examples/profile examples/login examples/register examples/invoice examples/404 layout/top-nav
    forms/general forms/advanced"""
GENTELELLA = """index index2 profile inbox form form_validation form_advanced form_wizards form_upload general_elements
    calendar projects project_detail login pricing_tables contacts tables tables_dynamic e_commerce invoice page_403"""
TABLER = """index sign-in sign-up forgot-password 2-step-verification settings settings-plan form-elements tables
    datatables tasks users job-listing search-results chat alerts pricing wizard faq cookie-banner lists
    layout-vertical trial-ended tabs"""
TABLER_UI = """index profile blog gallery users-list login register forgot-password pricing-cards form-elements lookup
    email store cards invoice docs/alerts"""
TODOMVC = "vanillajs/index backbone/index vue/index knockoutjs/index"

SOURCES = [
    partial(demo_kit, "admin-lte-2", "admin-lte@2.4.18", "pages/", ADMIN_LTE_2),
    partial(demo_kit, "gentelella", "gentelella@1.4.0", "production/", GENTELELLA),
    partial(demo_kit, "tabler", "@tabler/preview@1.2.0", "dist/", TABLER),
    partial(demo_kit, "tabler-classic", "tabler-ui@0.0.34", "dist/", TABLER_UI),
    partial(demo_kit, "todomvc", "todomvc@0.1.1", "examples/", TODOMVC),
    partial(generated_kit, "govuk", "govuk-frontend@5.7.1", "MIT", generated.govuk_pages),
    partial(generated_kit, "swagger-ui", "swagger-ui-dist@5.18.2", "Apache-2.0", generated.swagger_pages),
]
