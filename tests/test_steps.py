"""Plain steps, with the real model in a real browser."""

from decimal import Decimal

import pytest
from pydantic import BaseModel, Field
from support import js, records

import deftly

ROWS = [
    (1041, "Ada Byrne", "Paid", "$1,200.50"),
    (1042, "Greta Novak", "Unpaid", "$87.00"),
    (1043, "Omar Haddad", "Shipped", "$15.25"),
]
ORDERS = (
    "<title>Orders</title><script>did = []; act = (text) => { did.push(text); out.append(text + ' ') }</script>"
    "<h1>Orders</h1><table><thead><tr><th>Number<th>Customer<th>Status<th>Total<th></thead>"
    + "".join(
        f"<tr><td><a href=#{number} onclick=\"act('open {number}')\">{number}</a><td>{name}<td>{status}<td>{total}<td>"
        f"<button title=Edit onclick=\"act('edit {number}')\">✎</button> "
        f"<button title=Delete onclick=\"act('delete {number}')\">✕</button>"
        for number, name, status, total in ROWS
    )
    + "</table><p id=out></p>"
)
PROFILE = """<title>Edit contact</title><h1>Edit contact</h1>
<form id=f onsubmit="event.preventDefault(); saved = event.submitter.textContent; note.textContent = 'Your changes were saved.'">
<p><label>First name <input name=first required value=Greta></label><p><label>Last name <input name=last></label>
<p><label>Email address <input name=email></label><p><label>Phone <input name=phone></label>
<p><label>Country <select name=country><option>France<option>Germany</select></label>
<p><label><input type=checkbox name=news> Newsletter</label><p><label><input type=checkbox name=staff> Staff status</label>
<fieldset><legend>Billing</legend><label>City <input name=billing></label></fieldset>
<fieldset><legend>Shipping</legend><label>City <input name=shipping></label></fieldset>
<p style="margin-top:1500px"><button>Save</button> <button>Save and add another</button></form>
<p id=note role=status></p><script>saved = ""</script>"""


def form(app):
    return {name: value for name, value in js(app, "Object.fromEntries(new FormData(f))").items() if value}


@pytest.mark.parametrize(
    ("step", "did"),
    [
        ("Click the bin icon in Greta Novak's row", ["delete 1042"]),
        ("Open order 1043", ["open 1043"]),
        ("Click Edit in the last row", ["edit 1043"]),
        ("Open the second order", ["open 1042"]),
        ("Edit order 1041, then delete order 1043", ["edit 1041", "delete 1043"]),
        ("Click Edit for Ada Byrne\nSame for Omar Haddad", ["edit 1041", "edit 1043"]),
        ("Open order 1042\nDelete it", ["open 1042", "delete 1042"]),
    ],
)
def test_rows_are_told_apart(page, step, did):
    app = page(ORDERS)
    assert app.do(step).status == "done"
    assert js(app, "did") == did


@pytest.mark.parametrize(
    "step",
    [
        "Click Delete",
        "Delete order 1044",
        "Click the bin icon in Greta Lindqvist's row",
        "Click Export",
        "Refund order 1042",
        "Delete the cheapest order",
        "Open order 1041\nThen tidy up whatever looks wrong",
        "Don't delete order 1041",
    ],
)
def test_doubt_acts_on_nothing(site, step):
    with deftly.browser(site.add(ORDERS)) as app:
        with pytest.raises(deftly.Unsure):
            app.do(step)
        assert js(app, "did") == []


def test_doubt_names_the_step_and_the_nearest_candidates(site):
    with deftly.browser(site.add(ORDERS)) as app, pytest.raises(deftly.Unsure) as caught:
        app.do("Click Delete")
    assert str(caught.value).startswith("Click Delete: ")
    assert [match.element.name for match in caught.value.candidates] == ["Delete"] * 3


@pytest.mark.parametrize(
    ("step", "fields"),
    [
        ("Her e-mail is greta@example.test", {"email": "greta@example.test"}),
        ("Set the telephone to +44 161 496 0000", {"phone": "+44 161 496 0000"}),
        ("Type “O'Neil, and then some.” as the surname", {"last": "O'Neil, and then some."}),
        ("Choose Germany", {"country": "Germany"}),
        ("In the Shipping section, the city is New York", {"shipping": "New York"}),
        ("Tick the staff box\nAlso tick the newsletter", {"staff": "on", "news": "on"}),
        ("Last name: Novak, phone: 555 0100", {"last": "Novak", "phone": "555 0100"}),
    ],
)
def test_values_go_to_their_fields_exactly(page, step, fields):
    app = page(PROFILE)
    app.do(step)
    assert form(app) == {"first": "Greta", "country": "France"} | fields


@pytest.mark.parametrize(
    ("step", "button"),
    [("Tick the newsletter and save", "Save"), ("Click Save and add another", "Save and add another")],
)
def test_the_right_button_is_found_beyond_the_viewport(page, step, button):
    app = page(PROFILE)
    app.do(f"{step}\nCheck that a success message is shown")
    assert js(app, "saved") == button


def test_labels_may_be_in_another_language(page):
    app = page(
        "<form id=f><p><label>Vorname <input name=a></label><p><label>Telefonnummer <input name=b></label></form>"
    )
    app.do("Set the phone number to 0301234")
    assert form(app) == {"b": "0301234"}


def test_a_menu_path_is_opened(page):
    app = page("""<nav><details><summary>Catalogue</summary><a href=#tags>Tags</a></details>
        <details><summary>Blog</summary><a href=#blog-tags>Tags</a></details></nav>""")
    app.do("Go to Catalogue > Tags")
    assert app.look().url.endswith("#tags")


def test_a_refused_form_is_not_done_unless_the_refusal_is_expected(page):
    with pytest.raises(deftly.ActionFailed, match="fill out"):
        page(PROFILE).do("Clear the first name, then save")
    assert page(PROFILE).do("Clear the first name, then save\nCheck that an error is shown").status == "done"


def test_a_click_with_no_effect_is_not_done(page):
    with pytest.raises(deftly.ActionFailed, match="Nothing changed"):
        page("<button>Publish</button>").do("Click Publish")


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What is the total of order 1042?", "$87.00"),
        ("the status of Omar Haddad", "Shipped"),
        ("Who is the customer in the first row?", "Ada Byrne"),
        ("How many orders are there?", "3"),
    ],
)
def test_questions(page, question, answer):
    assert page(ORDERS).read(question) == answer


def test_reading_into_a_model(page):
    class Order(BaseModel):
        customer: str
        total: Decimal

    class Page(BaseModel):
        due: float = Field(description="the total of order 1043")
        orders: list[Order]

    read = page(ORDERS).read(Page)
    assert read.due == 15.25
    assert [(order.customer, order.total) for order in read.orders][:2] == [
        ("Ada Byrne", Decimal("1200.50")),
        ("Greta Novak", 87),
    ]


@pytest.mark.parametrize(
    ("claim", "true"),
    [
        ("order 1043 is shipped", True),
        ("order 1042 is paid", False),
        ("order 1042 is not shipped", True),
        ("order 1044 is not shipped", False),
        ("the total of order 1041 is 1200.50", True),
        ("the total of order 1041 is 200.50", False),
        ("Greta Novak is in the list", True),
        ("Greta Novak is no longer listed", False),
        ("Zofia Lis is not in the table", True),
        ("there are 3 rows", True),
        ("there are 4 rows", False),
        ("a success message is shown", False),
        ("no error is shown", True),
        ("order 1041 was deleted", False),
    ],
)
def test_checks_pass_only_when_true(page, claim, true):
    app = page(ORDERS)
    if true:
        assert app.check(claim).status == "done"
    else:
        with pytest.raises((deftly.CheckFailed, deftly.Unsure)):
            app.check(claim)
    assert js(app, "did") == []


def test_find_ranks_without_acting(page):
    app = page(ORDERS)
    best, *rest = app.find("the bin icon in Ada's row")
    assert (best.element.name, "Ada" in best.row) == ("Delete", True)
    assert best.confidence > 0.6 > rest[0].confidence
    assert app.find("the shopping basket")[0].confidence < 0.5
    assert js(app, "did") == []


def test_a_password_stays_out_of_the_log_and_the_error(page):
    app = page("<p>No form here</p>")
    with pytest.raises(deftly.Unsure) as caught:
        app.do("Sign in as ada with the password tulip-7")
    assert "tulip-7" not in str(caught.value) + app.log.read_text()
    assert records(app.log)[-2]["text"] == "Sign in as ada with the password ••••"


TEAM = """<title>Team</title><p id=m role=status></p><table><thead><tr><th>Name<th>Role<th>Status<th></thead><tbody id=t></table>
<dialog id=d><p>Really?</p><button onclick=d.close()>Cancel</button> <button id=y>Delete</button></dialog><script>
people = [["Ann Lee", "Admin", "Active"], ["Una Roy", "Editor", "Inactive"], ["Bob Stone", "Viewer", "Active"]]; did = [];
draw = () => t.innerHTML = people.map((p, n) => `<tr><td>${p.join("<td>")}<td><button onclick=lock(${n})>Lock</button> <button onclick=ask(${n})>Delete</button>`).join("");
lock = (n) => { did.push(people[n][0]); m.textContent = people[n][0] + " was locked." };
ask = (n) => { y.onclick = () => { did.push(people.splice(n, 1)[0][0]); d.close(); draw() }; d.showModal() }; draw()</script>"""


@pytest.mark.parametrize(
    ("task", "did"),
    [
        ("Lock Bob Stone\nDelete the admin\nConfirm\nCheck that Ann Lee was deleted", ["Bob Stone", "Ann Lee"]),
        ("Lock Bob Stone\nCheck that Bob Stone was locked", ["Bob Stone"]),
        ("Check that Ann Lee is above Bob Stone\nCheck that Una Roy is inactive", []),
    ],
)
def test_every_word_of_a_step_counts(page, task, did):
    app = page(TEAM)
    app.do(task)
    assert js(app, "did") == did


@pytest.mark.parametrize(
    "step",
    [
        "Don't lock Bob Stone",
        "Unlock Bob Stone",
        "Click Lock",
        "Check that Bob Stone was deleted",
        "Check that Bob Stone was promoted",
        "Check that the team was saved",
        "Check that Bob Stone is above Ann Lee",
    ],
)
def test_a_word_that_was_not_understood_is_not_dropped(page, step):
    app = page(TEAM)
    app.do("Lock Una Roy")
    with pytest.raises((deftly.Unsure, deftly.CheckFailed)):
        app.do(step)
    assert js(app, "did") == ["Una Roy"]


def test_red_words_beside_a_field_are_an_error(page):
    form = "<form onsubmit=\"e.textContent = 'Enter a valid email address'; return false\"><label>Email <input></label> <span id=e style=color:red></span><p><button>Save</button></form>"
    with pytest.raises(deftly.ActionFailed, match="valid email"):
        page(form).do("Save")


def test_an_error_page_shows_nothing_to_be_absent(app, site):
    app.act(f"navigate {site.add('Nothing here')}?status=404")
    with pytest.raises(deftly.Unsure, match="404"):
        app.check("Bob is not in the list")
