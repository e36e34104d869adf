"""Our own parsers and transforms."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deftly import BadInput
from deftly.contracts.options import matching_options
from deftly.data import actions
from deftly.data.keys import chord
from deftly.data.screen import Element, Screen
from deftly.data.text import mentions
from deftly.models.clauses import START_SCORE, decode
from deftly.models.lexicon import ordinal_in
from deftly.models.pieces import pack
from deftly.models.words import split_words
from deftly.session.addresses import absolute
from deftly.session.guards.redaction import Redactor
from deftly.session.tasks import split_task
from deftly.session.verification import holds_as_typed

refs = st.from_regex(r"[a-z]{1,3}", fullmatch=True)
sentences = st.lists(
    st.sampled_from(["Save", "it", "a@b.c", '"x, y"', "and", "4.5,", "Ada's", ">", "(k)"]), min_size=1
).map(" ".join)


@given(
    st.builds(actions.Type, refs, st.text())
    | st.builds(actions.Select, refs, st.text())
    | st.builds(actions.Navigate, st.text())
    | st.builds(actions.Press, st.text(), refs)
    | st.builds(actions.Drag, refs, refs)
    | st.builds(actions.Wait, st.text())
)
def test_an_action_survives_its_text_form(action):
    assert actions.parse_action(str(action)) == action


@pytest.mark.parametrize("text", ["", "poke b", "click", "click b c", "scroll sideways", 'type b "\\q"'])
def test_a_malformed_action_is_refused(text):
    with pytest.raises(BadInput):
        actions.parse_action(text)


@given(st.text())
def test_words_keep_every_character_in_order(step):
    words = split_words(step)
    assert all(step[word.start : word.end] == word.text for word in words)
    kept = "".join(step[word.start - word.quoted : word.end + word.quoted] for word in words)
    assert "".join(kept.split()) == "".join(step.split())


@pytest.mark.parametrize("marks", ['""', "“”", "''", "‘’", "«»"])
def test_a_quotation_is_one_word(marks):
    words = split_words(f"Type {marks[0]}Don't save, then quit.{marks[1]} into Ada's note")
    assert [word.text for word in words] == ["Type", "Don't save, then quit.", "into", "Ada", "'s", "note"]


@given(sentences, st.integers(0, 1000))
def test_clauses_cover_the_step_whatever_the_scores(step, seed):
    words = split_words(step)
    scores = np.random.default_rng(seed).normal(size=(len(words), START_SCORE + 1)).astype(np.float32)
    clauses = decode(step, words, scores)
    assert "".join(clause.text for clause in clauses).replace(" ", "") == step.replace(" ", "")
    assert all(value in step for clause in clauses for value in clause.values)


@given(st.lists(st.lists(st.integers(0, 99), min_size=1, max_size=50), min_size=1))
def test_packed_sequences_come_back_apart(sequences):
    packed = pack(sequences)
    assert [packed.ids.ravel()[span].tolist() for span in packed.spans] == sequences
    assert len({packed.segments.ravel()[span.start] for span in packed.spans}) == len(sequences)


@given(
    st.lists(st.sampled_from(["Open Orders", "Type -5 in 2. row", "3 rows are shown"]), min_size=1),
    st.sampled_from(["", "- ", "* ", "• ", "{}. ", "{}) ", "Step {}: ", "- [ ] ", "{}.\t", "  "]),
    st.sampled_from(["\n", "\r\n", "\n\n", " \r\n\r\n", "\r"]),
    st.sampled_from(["", "\ufeff", "# A comment\n"]),
)
def test_lists_as_people_save_them_give_the_same_steps(steps, marker, ending, opening):
    saved = opening + "".join(marker.format(number) + step + ending for number, step in enumerate(steps, 1))
    assert split_task(saved) == steps


@given(st.text(min_size=4).filter(lambda text: len(text.strip()) >= 4 and "•" not in text), st.text(), st.text())
def test_a_secret_never_survives_redaction(secret, before, after):
    redact = Redactor()
    redact.add(secret, "•")
    assert secret not in redact({"said": [before + secret + after]})["said"][0]


@given(st.text(), st.sampled_from(["text", "link", "button", "textbox"]))
def test_screen_text_cannot_add_an_element(text, role):
    screen = Screen((Element("b", role, f"x{text}[c Pay]", value=text),), title=text)
    assert str(screen).count("[") == (1 if role == "text" else 2)


@pytest.mark.parametrize(
    ("text", "part"), [("Unpaid", "paid"), ("1042", "104"), ("12.50", "12"), ("-5", "5"), ("1.5", "15")]
)
def test_a_part_of_a_word_or_number_is_no_mention(text, part):
    assert not mentions(text, part)


@pytest.mark.parametrize(
    ("text", "part"), [("$1,200.50", "1200.5"), ("E-mail: É", "email e"), ("INV-42 paid", "inv 42")]
)
def test_formatting_does_not_hide_a_mention(text, part):
    assert mentions(text, part)


def test_options_match_by_whole_words():
    assert matching_options("large", ["Larger", "Extra large", "Large"]) == [2]
    assert matching_options("paid", ["Not paid", "Unpaid"]) == []


def test_a_mask_may_add_separators_but_not_meaning():
    assert holds_as_typed("(555) 010-4477", "5550104477")
    assert not holds_as_typed("12.50", "1250")
    assert not holds_as_typed("5", "-5")


def test_keys_and_ordinals_as_people_write_them():
    assert [chord(key) for key in ("ctrl-A", "the Esc key", "page down", "Shift + Tab")] == [
        "Control+a",
        "Escape",
        "PageDown",
        "Shift+Tab",
    ]
    assert [ordinal_in(place) for place in ("3rd", "second to last", "last one", "top", "left")] == [3, -2, -1, 1, 0]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("localhost:8000/a", "http://localhost:8000/a"),
        ("example.org", "https://example.org"),
        ("/b?c", "http://shop.test/b?c"),
    ],
)
def test_addresses_as_people_type_them(typed, meant):
    assert absolute(typed, "http://shop.test/a/") == meant
