"""Write pages for the kits that ship only components. Each function returns the names of its pages."""

import json
from pathlib import Path

from sites import records

GOVUK_PAGE = """<!doctype html><html lang="en" class="govuk-template"><meta charset="utf-8"><title>{title}</title>
<meta name="viewport" content="width=device-width">
<link rel="stylesheet" href="kit/dist/govuk/govuk-frontend.min.css">
<body class="govuk-template__body js-enabled govuk-frontend-supported">{header}
<div class="govuk-width-container"><main class="govuk-main-wrapper"><h1 class="govuk-heading-l">{title}</h1>
{body}</main></div>
<script type="module">import {{initAll}} from "./kit/dist/govuk/govuk-frontend.min.js"; initAll()</script>"""

# Page title -> the kit's own examples, as component/variant.
GOVUK_EXAMPLES = {
    "Sign in": "input/with-autocomplete-attribute password-input/default button/default",
    "Your details": "input/with-hint-text date-input/complete-question button/default",
    "Correct your answers": "error-summary/default input/with-error-message date-input/with-errors-only button/default",
    "Contact preferences": "radios/with-conditional-items select/default button/default",
    "Your nationality": "checkboxes/with-divider-and-none textarea/with-hint button/default",
    "Check your answers": "summary-list/check-your-answers button/default",
    "Your applications": "summary-list/as-a-summary-card-with-actions-plus-summary-list-actions button/warning",
    "Your progress": "notification-banner/with-type-as-success task-list/example-with-hint-text-and-additional-states",
    "Payments": "table/table-with-head-and-caption pagination/with-many-pages",
    "Send evidence": "back-link/default file-upload/default input/with-prefix-and-suffix button/secondary",
    "Guidance": "cookie-banner/default accordion/with-additional-descriptions details/default",
    "Past cases": "breadcrumbs/default tabs/default radios/inline",
}

SWAGGER_PAGE = """<!doctype html><meta charset="utf-8"><title>API reference</title>
<link rel="stylesheet" href="kit/swagger-ui.css"><div id="ui"></div><script src="kit/swagger-ui-bundle.js"></script>
<script>SwaggerUIBundle({})</script>"""


def govuk_pages(folder: Path) -> list[str]:
    kit = folder / "kit/dist/govuk"
    (folder / "assets").symlink_to(kit / "assets")

    def example(name: str) -> str:
        return (kit / "components" / f"{name.replace('/', '/template-')}.html").read_text()

    header = example("header/default") + example("service-navigation/with-service-name-and-navigation")
    names = []
    for title, examples in GOVUK_EXAMPLES.items():
        names.append(f"{title.lower().replace(' ', '-')}.html")
        body = "".join(map(example, examples.split()))
        (folder / names[-1]).write_text(GOVUK_PAGE.format(title=title, header=header, body=body))
    return names


def openapi(subject: str) -> dict[str, object]:
    paths = {}
    types = {"int": "integer", "ref": "integer", "bool": "boolean"}
    for table, columns in records.SUBJECTS[subject].items():
        filters = []
        for name, column in columns.items():
            options = {"enum": column.values} if column.kind == "choice" else {}
            filters.append(
                {"name": name, "in": "query", "schema": {"type": types.get(column.kind, "string"), **options}}
            )
        key = [{"name": "id", "in": "path", "required": True, "schema": {"type": "integer"}}]
        for path, method, summary, parameters in [
            (f"/{table}s", "get", f"Search {table}s", filters),
            (f"/{table}s", "post", f"Add one {table}", filters),
            (f"/{table}s/{{id}}", "put", f"Update one {table}", key),
            (f"/{table}s/{{id}}", "delete", f"Remove one {table}", key),
        ]:
            operation = {"tags": [table], "summary": summary, "parameters": parameters}
            paths.setdefault(path, {})[method] = operation | {"responses": {"200": {"description": "Done"}}}
    return {
        "openapi": "3.0.3",
        "info": {"title": f"{subject.title()} API", "version": "1.2"},
        "paths": paths,
        "components": {"securitySchemes": {"basic": {"type": "http", "scheme": "basic"}}},
    }


def swagger_pages(folder: Path) -> list[str]:
    expansions = {"library": "list", "fleet": "full", "clinic": "none", "festival": "list", "lettings": "full"}
    for subject, expansion in expansions.items():
        config = {"dom_id": "#ui", "spec": openapi(subject), "docExpansion": expansion}
        config |= {"filter": True, "tryItOutEnabled": True, "validatorUrl": None}
        (folder / f"{subject}.html").write_text(SWAGGER_PAGE.format(json.dumps(config)))
    return [f"{subject}.html" for subject in expansions]
