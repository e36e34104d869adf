import json
from pathlib import Path


def ref(app, name, nth=0):
    return [element.ref for element in app.look(whole=True).elements if element.name == name][nth]


def js(app, expression):
    return app.device.with_page(lambda page: page.evaluate(expression))


def records(log):
    return [json.loads(line) for line in Path(log).read_text("utf-8").splitlines()]
