"""Put a question about the screen to a model, and get a usable answer within a few tries."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from deftly.contracts.changes import quote
from deftly.contracts.policy import Hands
from deftly.data.errors import ActionFailed, ModelError
from deftly.data.screen import Screen
from deftly.models.llm.chat import Chat, Overfull, Request
from deftly.policies.goals import replies
from deftly.policies.goals.excerpts import Excerpt, clipped, glance, passage, thinned, tokens
from deftly.policies.goals.reflecting import COMPARES
from deftly.policies.goals.replies import Advice, Unusable

T = TypeVar("T")
# With the reply, the largest request fits a context of 4,096 tokens.
USUAL_TOKENS, MOST_TOKENS, REPLY_TOKENS = 1500, 3150, 600
FEWEST_SCREEN_TOKENS = 450
LEEWAY = 1.5
REPAIRS = 2
SMALLEST_SHARE = 0.2


@dataclass(frozen=True)
class Question:
    role: str
    # What goes before the screen and after it.
    brief: str
    ask: str
    choices: Sequence[str]
    # Words that show which lines matter.
    about: str
    # Show the screen in order from this line, and not only what matters most.
    start: int | None = None
    with_picture: bool = False


class Adviser:
    def __init__(self, chat: Chat) -> None:
        self.chat = chat
        # Shrinks for good once the model's context proves small.
        self.share = 1.0

    def advise(self, question: Question, screen: Screen, hands: Hands) -> tuple[Advice, Excerpt]:
        while True:
            try:
                return self._advise(question, thinned(screen), hands)
            except Overfull:
                self.shrink()

    def shrink(self) -> None:
        self.share /= 2
        if self.share < SMALLEST_SHARE:
            raise ModelError(f"The context of {self.chat.name} is too small. Give it 4,096 tokens or more.")

    def ask(self, role: str, shown: str, request: Request, parse: Callable[[str], T], hands: Hands) -> T:
        fault, asked = "", request
        for _ in range(REPAIRS + 1):
            began = time.monotonic()
            reply = self.chat.ask(asked, hands.seconds_left)
            # The goal isn't logged here, since a password in it may not be known for one yet.
            record = {"role": role, "model": self.chat.name, "screen": shown, "picture": bool(asked.picture)}
            try:
                if reply.ending != "whole":
                    said = f": {quote(reply.text)}" * bool(reply.text)
                    raise Unusable("it was cut off, so be briefer" if reply.ending == "cut" else f"it refused{said}")
                return parse(reply.text)
            except Unusable as unusable:
                fault = record["fault"] = clipped(str(unusable), 80)
                asked = replace(request, text=f"{request.text}\nYour last reply was unusable: {fault}.")
            finally:
                hands.count_call(record, reply.input_tokens, reply.output_tokens, time.monotonic() - began)
        raise ModelError(f"{self.chat.name} gave no usable reply in {REPAIRS + 1} tries: {fault}.")

    def _advise(self, question: Question, screen: Screen, hands: Hands) -> tuple[Advice, Excerpt]:
        sight, choices, ask = self.chat.sight, [*question.choices], question.ask
        picture = self._picture(hands) if question.with_picture else None
        if sight and picture:
            choices += ["click_at"] * ("click" in choices)
            ask += f"\nThe picture shows refs. For a thing with no ref, use click_at with the text {sight.wording}."
        elif sight:
            choices.append("look")
            ask += " If the text isn't enough, look shows a picture."
        around = tokens(f"{replies.SYSTEM}{json.dumps(replies.schema_for(choices, ()))}{question.brief}{ask}")
        if question.start is None:
            budget = max(USUAL_TOKENS - around, FEWEST_SCREEN_TOKENS)
            # A comparison needs every row.
            leeway = MOST_TOKENS - around if COMPARES.search(question.about) and not picture else budget * LEEWAY
            shown = glance(screen, question.about, int(budget * self.share), int(leeway * self.share))
        else:
            shown = passage(screen, question.start, int((MOST_TOKENS - around) * self.share))
        choices += ["more"] * (shown.rest is not None)

        def parse(reply: str) -> Advice:
            advice = replies.advice_in(reply, choices, shown.refs)
            if advice.action != "click_at":
                advice.as_action()
            elif not sight or (point := sight.point_on(screen.size, advice.text)) is None:
                raise Unusable("click_at needs two numbers inside the picture")
            else:
                advice = replace(advice, text="{} {}".format(*point))
            return advice

        text = f"{question.brief}\nScreen:\n{shown.text}\n{ask}"
        request = Request(replies.SYSTEM, text, replies.schema_for(choices, shown.refs), REPLY_TOKENS, picture)
        return self.ask(question.role, shown.text, request, parse, hands), shown

    def _picture(self, hands: Hands) -> bytes | None:
        from deftly.contracts.pictures import as_png, marked

        if self.chat.sight is None:
            return None
        try:
            picture, screen = hands.picture()
        except ActionFailed:
            return None
        controls = [each for each in screen.elements if each.is_control]
        return as_png(marked(picture, controls).resize(self.chat.sight.size_for(screen.size)))
