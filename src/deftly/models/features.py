"""Shortlist a screen's elements for a query, and describe each as numbers for the ranker to weigh."""

import math
import re
from collections import Counter
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz

from deftly.data.screen import FIELD_ROLES, ROLES, TOGGLE_ROLES, TYPED_ROLES, Element, Group
from deftly.data.text import find_run, is_number, stems
from deftly.models import lexicon
from deftly.models.encoder import Encoder
from deftly.models.layout import Layout
from deftly.models.matching import Phrase
from deftly.models.query import WANTS, Query

SKETCHED, SHORTLIST = 300, 64
# The encoder's time goes by pieces, so this bounds a decision's time on any screen.
ENCODED_PIECES, COMPARED_PIECES = 130, 90
STATES = ("disabled", "readonly", "offscreen", "selected", "collapsed", "focused", "submit", "password", "search")
MORE_STATES = ("multiline", "icon", "unnamed", "clickable", "label", "title")
KINDS = ("dialog", "menu", "navigation", "form", "header", "message", "cell", "list")
_VALUE_SHAPES = {r"\S+@\S+": {"email"}, r"https?://\S+": {"url", "website"}, r"\+?[\d ()-]{7,}": {"tel", "phone"}}


class Candidates(NamedTuple):
    places: list[int]
    features: NDArray[np.float32]


class Features:
    def __init__(self, query: Query, layout: Layout, encoder: Encoder) -> None:
        self._query, self._layout, self._encoder = query, layout, encoder
        self._target, self._value, self._context, self._subject = (
            Phrase(text, layout) for text in (query.target, query.value[:80], query.context, query.subject)
        )
        self._kind_roles = {role for word in self._target.words for role in lexicon.KIND_ROLES.get(word, ())}
        self._ordinal, self._side = lexicon.ordinal_in(query.position), lexicon.side_in(query.position)
        self._recent = layout.screen.places.get(query.recent)
        self._said = stems(query.text)
        self._main_rows = set(layout.lists[0]) if layout.lists else set()
        self._asks_order = bool({"sort", "order", "column", "header"} & set(self._said[:1] + self._target.words))
        self._in_row = cache(self._row_match)

    def candidates(self) -> Candidates:
        layout, query = self._layout, self._query
        eligible = [place for place, element in enumerate(layout.elements) if self._is_eligible(element, place)]
        promise = {place: self._promise(place) for place in eligible}
        eligible = sorted(eligible, key=promise.__getitem__, reverse=True)[:SKETCHED]
        sketched = {place: max(map(self._roughly_alike, self._texts(place))) for place in eligible}
        places = sorted(eligible, key=lambda place: promise[place] + 1.5 * sketched[place], reverse=True)[:SHORTLIST]
        if not places:
            return Candidates([], np.zeros((0, 0), np.float32))
        alike = self._encode(places) if query.target else {}
        meaning = {place: max(alike.get(text, 0) for text in self._texts(place)) for place in places}
        judged = self._compare(sorted(places, key=lambda place: -meaning[place] - promise[place] / 2)) if alike else {}
        best = max(meaning.values())
        similar = sorted(place for place in places if meaning[place] >= best - 0.06)
        shared = self._query_features()
        rows = [
            shared
            + self._element_features(place)
            + self._target_features(place, alike)
            + self._difference_features(place, judged)
            + self._value_features(place)
            + self._context_features(place)
            + self._place_features(place, similar)
            for place in places
        ]
        return Candidates(places, np.array(rows, np.float32))

    def _is_eligible(self, element: Element, place: int) -> bool:
        want = self._query.want
        if want == "search":
            return element.role in TYPED_ROLES
        if want == "field":
            # A value may name a filter link or an option, but a cell that holds it is only data.
            named = self._value.cover(stems(element.name))[0] > 0.5 and not self._layout.columns[place]
            if element.ref in self._query.filled:
                return False
            return element.role in FIELD_ROLES or (named and (element.is_control or "clickable" in element.states))
        return element.is_control if want == "toggle" else True

    def _texts(self, place: int) -> list[str]:
        """The name, and the other texts by which a step may call the element."""
        layout, want = self._layout, self._query.want
        element = layout.elements[place]
        texts = [element.name, element.hint if element.states & {"icon", "unnamed", "placeholder"} else "", ""]
        if want == "read" or element.role in FIELD_ROLES:
            before = layout.caption(place - 1)
            in_same_row = before and layout.rows[place] is layout.rows[place - 1]
            texts[2] = before if in_same_row else layout.columns[place] or before
        if want == "field" and element.role not in TYPED_ROLES | {"select"}:
            texts[2] = layout.leads[place]
        return texts

    def _promise(self, place: int) -> float:
        """A cheap guess, by which the shortlist is drawn."""
        layout, element = self._layout, self._layout.elements[place]
        others = (stems(text) for text in self._texts(place)[1:])
        by_name = max(sum(self._target.cover(words)) / 2 for words in (layout.names[place], *others))
        if self._query.want == "read":
            by_name = max(by_name, self._target.cover(stems(layout.caption(place + 1)))[0] * 0.8)
        row = layout.rows[place]
        by_row = max(self._in_row(phrase, row)[0] for phrase in (self._target, self._context, self._subject))
        by_value = max(self._value.cover(layout.names[place])[0], self._best_option(element, self._value)[0])
        by_option = self._best_option(element, self._target)[0]
        by_place = bool(self._ordinal and row and _is_nth(row, layout.series[row], self._ordinal))
        by_role = element.role in TOGGLE_ROLES if self._query.want == "toggle" else element.is_control
        prominent = element.role != "link" or "icon" in element.states
        standing = 0.25 * by_role + 0.1 * prominent * by_role + 0.05 * ("offscreen" not in element.states)
        if self._query.want == "read":
            standing = 0.3 * (element.role in FIELD_ROLES or not element.is_control)
        by_row = max(by_row, self._context.cover(layout.names[place])[0])
        return by_name + 0.8 * by_row + by_value + 0.6 * by_option + 0.6 * by_place + standing

    def _roughly_alike(self, text: str, phrase: Phrase | None = None) -> float:
        said = (phrase or self._target).text
        return float(self._encoder.sketch(said) @ self._encoder.sketch(text)) if said and text else 0.0

    def _encode(self, places: list[int]) -> dict[str, float]:
        texts, pieces = [], 0
        for text in dict.fromkeys(text for place in places for text in self._texts(place)):
            size = len(self._encoder.phrase_ids(text))
            if any(map(str.isalpha, text)) and pieces + size <= ENCODED_PIECES:
                texts.append(text)
                pieces += size
        vectors = self._encoder.embed([self._query.target, *texts])
        return dict(zip(texts, (vectors[1:] @ vectors[0]).tolist(), strict=True))

    def _compare(self, places: list[int]) -> dict[str, float]:
        """Read the target together with the likeliest texts, which tells near misses from synonyms."""
        target, texts, pieces = self._query.target, [], 0
        # What is read is called by its label, not by its own text.
        order = -1 if self._query.want == "read" else 1
        for text in dict.fromkeys(text for place in places[:12] for text in self._texts(place)[::order]):
            size = len(self._encoder.phrase_ids(text)) + len(self._encoder.phrase_ids(target))
            if any(map(str.isalpha, text)) and pieces + size <= COMPARED_PIECES:
                texts.append(text)
                pieces += size
        return dict(zip(texts, self._encoder.compare([(target, text) for text in texts]), strict=True))

    def _difference_features(self, place: int, judged: dict[str, float]) -> list[float]:
        """What the target says that the element doesn't, and the reverse: "new driver" is not "New vehicle"."""
        layout, target, texts = self._layout, self._target, self._texts(place)
        label = stems(texts[2] if self._query.want == "read" and texts[2] else texts[0])
        hits = target.hits(label + stems(layout.elements[place].hint))
        missing = [at for at, word in enumerate(target.words) if hits[at] < 0.6 and lexicon.specific(word)]
        extra = [word for word in label if lexicon.specific(word) and not target.hits((word,)).any()]
        row = layout.rows[place]
        around = np.maximum(target.page_hits, target.hits_in(row) if row else 0)
        unexplained = [at for at in missing if around[at] < 0.6]
        residues = [" ".join(target.words[at] for at in unexplained or missing), " ".join(extra)]
        likeness = float(self._encoder.sketch(residues[0]) @ self._encoder.sketch(residues[1])) if all(residues) else 0
        chances = [judged.get(text, 0) for text in texts]
        return [
            *chances,
            max(chances),
            math.log(max(chances) + 0.01) / 4,
            *(text in judged for text in texts),
            *(min(len(words), 3) / 2 for words in (missing, extra, unexplained)),
            bool(missing and extra and hits.any()),
            bool(unexplained and extra),
            not unexplained,
            any(target.screen_hits[at] > 0.9 for at in unexplained),
            0 in missing,
            likeness,
            self._asks_order,
        ]

    def _row_match(self, phrase: Phrase, row: Group | None) -> tuple[float, float, float, float]:
        """The share of the phrase in the row, alone and with the page's title; its fit; and a missing number."""
        if row is None or not phrase.words or not (hits := phrase.hits_in(row)).any():
            return 0.0, 0.0, 0.0, 0.0
        share = phrase.share(hits)
        with_page = phrase.share(np.maximum(hits, phrase.page_hits))
        return share, with_page, phrase.fit_between(row.start, row.end), phrase.lacks_number(hits)

    def _best_option(self, element: Element, phrase: Phrase) -> tuple[float, float]:
        if phrase.text and phrase.text in element.options:
            return 1.0, 1.0
        if not element.options or not phrase.words:
            return 0.0, 0.0
        return max((phrase.cover(stems(option)) for option in element.options[:300]), key=sum)

    def _query_features(self) -> list[float]:
        query, target, context = self._query, self._target, self._context
        words = {*target.words, *context.words}
        return [
            *(query.want == want for want in WANTS),
            *map(bool, (target.words, target.core, query.value, context.words, context.core, query.subject)),
            *map(bool, (query.refers_back, query.position, self._ordinal, self._kind_roles, self._recent is not None)),
            *(bool(words & group) for group in (lexicon.RECORD_WORDS, lexicon.LIST_WORDS, lexicon.DIALOG_WORDS)),
            *(bool(words & group) for group in (lexicon.NAVIGATION_WORDS, lexicon.PAGE_WORDS, {"icon", "symbol"})),
            min(len(target.words), 6) / 3,
            any(map(is_number, target.words)),
            target.share(target.page_hits),
            context.share(context.page_hits),
            context.share(context.screen_hits),
            context.lacks_number(context.screen_hits),
            context.lacks_name(context.screen_hits),
            self._subject.share(self._subject.page_hits),
            len(self._main_rows) == 1,
        ]

    def _element_features(self, place: int) -> list[float]:
        layout = self._layout
        element, row = layout.elements[place], layout.rows[place]
        earlier = Counter(other.role for other in layout.elements[max(row.start, place - 20) : place]) if row else None
        return [
            *(element.role == role for role in ROLES),
            *(state in element.states for state in STATES + MORE_STATES),
            *(kind in layout.kinds[place] for kind in KINDS),
            element.role in self._kind_roles,
            min(len(layout.names[place]), 12) / 6,
            any(map(is_number, layout.names[place])),
            element.name.endswith(":"),
            bool(re.match(r"[^:]{2,40}: \S", element.name)),
            bool(element.value),
            bool(layout.columns[place]),
            row is not None,
            row in self._main_rows,
            earlier is not None and not earlier[element.role],
            earlier is not None and not any(earlier[role] for role in ("link", "item", "button")),
            len(layout.twins[element.role, layout.names[place]]) > 1,
            bool({"search", "q", "query", "find"} & {*layout.names[place], *stems(element.hint)}),
        ]

    def _target_features(self, place: int, alike: dict[str, float]) -> list[float]:
        layout, target = self._layout, self._target
        element, name = layout.elements[place], layout.names[place]
        heading = layout.headings[place]
        beside = (element.hint, layout.columns[place], layout.caption(place - 1), layout.caption(place + 1))
        around = (*beside, layout.leads[place], layout.elements[heading].name if heading >= 0 else "")
        hits = target.hits(name)
        nearby = np.maximum(hits, target.hits(stems(" ".join(around))))
        if row := layout.rows[place]:
            nearby = np.maximum(nearby, target.hits_in(row))
        joined, texts = "".join(name), self._texts(place)
        return [
            joined == target.joined != "",
            target.equals(name),
            element.name == self._query.target,
            fuzz.ratio(joined, target.core or target.joined) / 100 if joined else 0,
            *target.cover(name),
            target.lacks_number(hits),
            target.lacks_name(hits),
            any(is_number(word) and word not in target.words for word in name),
            bool(name) and bool(target.words) and name[0] == target.words[0],
            min(len(name), 5) / 3 if find_run(name, self._said) >= 0 else 0,
            *(share for text in around for share in target.cover(stems(text))),
            target.share(nearby),
            target.share(np.maximum(hits, target.page_hits)),
            target.lacks_number(nearby),
            target.lacks_name(nearby),
            *self._in_row(target, row),
            *self._best_option(element, target),
            target.cover(stems(element.value[:80]))[0],
            *(alike.get(text, 0) for text in texts),
            *(text in alike for text in texts),
            *(self._roughly_alike(text) for text in (*texts, around[-1])),
        ]

    def _value_features(self, place: int) -> list[float]:
        layout, value = self._layout, self._value
        element, name = layout.elements[place], layout.names[place]
        words = {*name, *stems(element.hint)}
        return [
            value.equals(name),
            *value.cover(name),
            *self._best_option(element, value),
            bool(element.options),
            any(re.fullmatch(shape, value.text) and words & kinds for shape, kinds in _VALUE_SHAPES.items()),
            value.joined in ("yes", "no", "on", "off", "true", "false"),
        ]

    def _context_features(self, place: int) -> list[float]:
        layout, context = self._layout, self._context
        row = layout.rows[place]
        by_subject = [*self._in_row(self._subject, row)[:3], self._subject.cover(layout.names[place])[0]]
        if not context.words:
            return [*by_subject, *[0.0] * 20]
        groups = [group for group in layout.screen.paths[place] if len(group.span) > 1 or group.name]
        shares = [context.share(context.hits_in(group)) for group in groups]
        tightest = groups[shares.index(max(shares))] if groups and max(shares) > 0 else None
        heading = layout.headings[place]
        title = layout.elements[heading].name if heading >= 0 else ""
        offsets = place - context.anchors
        after, before = offsets[offsets >= 0].min(initial=999), -offsets[offsets < 0].max(initial=-999)
        return [
            *by_subject,
            *self._in_row(context, row),
            row is not None and context.lacks_name(context.hits_in(row)),
            max(shares, default=0),
            1 / math.sqrt(len(tightest.span)) if tightest else 0,
            tightest is not None and tightest.kind == "row",
            tightest is not None and context.fit_between(tightest.start, tightest.start + 1),
            *context.cover(stems(title)),
            self._roughly_alike(title, context),
            *context.cover(layout.names[place]),
            bool(layout.kinds[place] & set(context.words)),
            context.cover(stems(layout.leads[place]))[0],
            context.cover(stems(layout.columns[place]))[0],
            1 / math.sqrt(1 + after),
            1 / math.sqrt(1 + before),
            row is not None
            and len(layout.series[row]) > 1
            and bool(len(offsets))
            and not any(a in row.span for a in context.anchors),
        ]

    def _place_features(self, place: int, similar: list[int]) -> list[float]:
        layout, ordinal, (across, down) = self._layout, self._ordinal, self._side
        element, row = layout.elements[place], layout.rows[place]
        by_ordinal = [0.0] * 6
        if ordinal:
            same_role = [at for at, other in enumerate(layout.elements) if other.role == element.role]
            any_row = next((group for group in layout.screen.paths[place] if group.kind == "row"), None)
            by_ordinal = [
                _is_nth(place, layout.twins[element.role, layout.names[place]], ordinal),
                _is_nth(place, same_role, ordinal),
                _is_nth(place, similar, ordinal),
                _is_nth(place, [at for at in same_role if layout.kinds[at] == layout.kinds[place]], ordinal),
                row is not None and _is_nth(row, layout.series[row], ordinal),
                any_row is not None and _is_nth(any_row, layout.series[any_row], ordinal),
            ]

        def toward_side(at: int) -> float:
            box, (width, height) = layout.elements[at].box, layout.screen.size
            x, y = (box.x0 + box.x1) / (width or 1) - 1, (box.y0 + box.y1) / (height or 1) - 1
            return across * x + down * y

        sided = bool(across or down)
        by_recent = [0.0] * 5
        if (recent := self._recent) is not None:
            shared = {group.kind for group in layout.screen.paths[place] if recent in group.span}
            by_recent = ["form" in shared, row is not None and recent in row.span, place == recent]
            by_recent += [1 / (place - recent) if place > recent else 0, 1 / (recent - place) if place < recent else 0]
        return [
            *by_ordinal,
            max(-2, min(2, toward_side(place))) if sided else 0,
            sided and place in similar and toward_side(place) >= max(map(toward_side, similar)),
            *by_recent,
        ]


def _is_nth(member: object, series: list[int] | list[Group], ordinal: int) -> bool:
    return abs(ordinal) <= len(series) and series[ordinal - 1 if ordinal > 0 else ordinal] == member
