"""Train the ranker: a small network that weighs each candidate's features against the others' and against "none"."""

import random
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from deftly.models.encoder import Encoder
from deftly.models.features import Features
from deftly.models.layout import Layout
from deftly.models.step_model import SURE, outcome_of
from deftly.training.examples import Example

HIDDEN, MEMBERS, BATCH, EPOCHS = 96, 3, 64, 10


class Case(NamedTuple):
    features: NDArray[np.float16]
    # Which candidates are right. The last place is "none".
    right: NDArray[np.bool_]
    ambiguous: bool


def case_of(example: Example, layout: Layout, encoder: Encoder) -> Case | None:
    places, features = Features(example.query, layout, encoder).candidates()
    if not places:
        return None
    want = example.query.want
    outcomes = {outcome_of(layout, layout.screen.places[ref], want) for ref in example.answers}
    refs = set(example.answers)
    # Equal text elsewhere would give the right answer by luck, which must not be learned.
    right = [
        layout.elements[at].ref in refs or (want != "read" and outcome_of(layout, at, want) in outcomes)
        for at in places
    ]
    return Case(features.astype(np.float16), np.array([*right, not any(right)]), example.ambiguous and sum(right) > 1)


class Member(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.read = nn.Sequential(nn.Linear(2 * features, HIDDEN), nn.ReLU(), nn.Dropout(0.1))
        self.own, self.rivals = nn.Linear(HIDDEN, HIDDEN), nn.Linear(HIDDEN, HIDDEN)
        self.score = nn.Sequential(nn.ReLU(), nn.Linear(HIDDEN, 1))
        self.none = nn.Sequential(nn.Linear(HIDDEN, 32), nn.ReLU(), nn.Linear(32, 1))

    def forward(self, features: Tensor, padding: Tensor) -> Tensor:
        behind_best = features - (features + padding).amax(1, keepdim=True)
        states = self.read(torch.cat([features, behind_best], -1))
        rivals = (states + padding).amax(1, keepdim=True)
        scores = self.score(self.own(states) + self.rivals(rivals)) + padding
        return torch.cat([scores, self.none(rivals)], 1).squeeze(-1).log_softmax(-1)


class Ranker(nn.Module):
    """Members trained apart disagree on what is unfamiliar, so their mean is better calibrated than any one."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.members = nn.ModuleList(Member(features) for _ in range(MEMBERS))

    def forward(self, features: Tensor) -> Tensor:
        padding = torch.zeros_like(features[..., :1])
        return torch.stack([member(features, padding).exp() for member in self.members]).mean(0)


def _batch(cases: list[Case]) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    width = max(len(case.features) for case in cases)
    features = np.zeros((len(cases), width, cases[0].features.shape[1]), np.float16)
    padding = np.full((len(cases), width, 1), -1e4, np.float32)
    right = np.zeros((len(cases), width + 1), bool)
    for row, case in enumerate(cases):
        count = len(case.features)
        features[row, :count], padding[row, :count] = case.features, 0
        right[row, :count], right[row, -1] = case.right[:-1], case.right[-1]
    ambiguous = torch.tensor([case.ambiguous for case in cases])
    return torch.from_numpy(features).float(), torch.from_numpy(padding), torch.from_numpy(right), ambiguous


def train(cases: list[Case], epochs: int = EPOCHS) -> Ranker:
    torch.manual_seed(0)
    rng, ranker = random.Random(0), Ranker(cases[0].features.shape[1])
    optimiser = torch.optim.AdamW(ranker.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=epochs * (len(cases) // BATCH + 1))
    for _ in range(epochs):
        order = sorted(cases, key=lambda case: len(case.features) // 16 + rng.random())
        batches = [order[at : at + BATCH] for at in range(0, len(order), BATCH)]
        for batch in rng.sample(batches, len(batches)):
            features, padding, right, ambiguous = _batch(batch)
            odds = torch.stack([member(features, padding) for member in ranker.members])
            any_right = odds.masked_fill(~right, -1e4).logsumexp(-1)
            each_right = (odds * right).sum(-1) / right.sum(-1)
            loss = -torch.where(ambiguous, each_right, any_right).mean()
            optimiser.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            optimiser.step()
            schedule.step()
    return ranker.eval()


@torch.no_grad()
def report(ranker: Ranker, cases: list[Case], title: str) -> None:
    chances = [ranker(torch.from_numpy(case.features).float()[None])[0].numpy() for case in cases]
    first, acted, wrong, present = 0, 0, 0, 0
    for case, chance in zip(cases, chances, strict=True):
        answerable = not case.right[-1] and not case.ambiguous
        present += answerable
        first += answerable and case.right[chance[:-1].argmax()]
        acted += answerable and chance[case.right].sum() >= SURE
        wrong += (chance[:-1] * (case.ambiguous | ~case.right[:-1])).max() >= SURE
    print(
        f"ranker, {title}: of {present} with an answer, {first / present:.1%} first and {acted / present:.1%} sure;"
        f" of all {len(cases)}, {wrong / len(cases):.1%} sure and wrong",
        file=sys.stderr,
    )


def export(ranker: Ranker, features: int, out: Path) -> None:
    axes = {"features": {1: "candidates"}, "chances": {1: "choices"}}
    example = (torch.zeros(1, 5, features),)
    torch.onnx.export(
        ranker,
        example,
        out / "ranker.onnx",
        input_names=["features"],
        output_names=["chances"],
        dynamic_axes=axes,
        dynamo=False,
    )
