from support import js, ref


def test_fields_show_their_labels_values_and_states(page):
    app = page("""<title>Form</title><label>Name <input value=Ada required></label>
        <p>Town: <input name=t></p><label><input type=checkbox checked> Staff</label>
        <select aria-label=Size><option>S<option selected>M</select><button disabled>Save</button>
        <input type=password aria-label=Key value=hunter2>""")
    text = str(app.look())
    for part in ['"Name" = "Ada" required', '"Town"', '"Staff" checked', '"Size" = "M" or "S"', '"Save" disabled']:
        assert part in text
    assert text.count("Town") == 1
    assert "hunter2" not in text


def test_a_row_stays_on_one_line_and_icons_get_names(page):
    app = page("""<table><tr><th>Item<th>Price<th></tr>
        <tr><td>Kettle<td>39<td><button><i class="fa fa-trash" style="padding:8px"></i></button></table>""")
    assert f'Kettle | 39 | [button#{ref(app, "trash")} "trash"]' in str(app.look()).splitlines()


def test_the_viewport_notes_what_lies_beyond_it(page):
    app = page("<p>Near</p><p style='margin-top:2000px'>Far</p>")
    assert "Far" not in str(app.look())
    assert "screens below" in str(app.look())
    assert "Far" in str(app.look(whole=True))


def test_text_that_nobody_can_see_is_left_out(page):
    styles = ["display:none", "visibility:hidden", "opacity:0", "font-size:0", "color:white", "color:transparent"]
    styles += ["position:absolute;left:-9999px", "height:0;overflow:hidden", "position:absolute;clip:rect(0,0,0,0)"]
    styles += ["text-indent:-9999px", "transform:scale(0)"]
    app = page(
        "".join(f"<p style='{style}'>Hidden</p>" for style in styles)
        + "<details><summary>Seen</summary>Hidden</details>"
    )
    assert [element.name for element in app.look(whole=True).elements] == ["Seen"]


def test_a_modal_hides_what_it_covers(page):
    app = page("""<button>Behind</button><p style='margin-top:2000px'>Far behind</p>
        <div style='position:fixed;inset:0;background:#0008'></div>
        <div role=dialog style='position:fixed;top:40%;left:40%;background:white'>Sure? <button>Yes</button></div>""")
    assert [element.name for element in app.look(whole=True).elements] == ["Sure?", "Yes"]


def test_a_ref_lasts_until_its_name_changes(page):
    app = page("<button id=b>Save</button>")
    first = ref(app, "Save")
    js(app, "document.body.prepend('More text')")
    assert ref(app, "Save") == first
    js(app, "b.textContent = 'Delete'")
    assert ref(app, "Delete") != first


def test_looking_leaves_the_page_as_it_was(page):
    app = page("<a href=/x>Link</a><input>")
    before = js(app, "document.documentElement.outerHTML")
    app.look(whole=True)
    assert js(app, "[document.documentElement.outerHTML, typeof deftly]") == [before, "undefined"]
