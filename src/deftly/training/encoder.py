"""Fine-tune the encoder to tag steps and to bring synonyms together, then export it as 8-bit ONNX."""

import random
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor
from torch.nn import functional

from deftly.models.clauses import PAIR_SCORE, START_SCORE, TAG_SCORES, TAGS, VERB_SCORES, VERBS, decode
from deftly.models.pieces import PIECE_TABLE, Packed, Pieces, pack
from deftly.models.step_model import TONES
from deftly.training import synonyms, tagged, tones, vocabulary
from deftly.training.network import Network, pretrained
from deftly.training.tagged import Labelled, TaggedClause
from deftly.training.variation import Variation

STEPS_PER_BATCH, CONTRASTS_PER_BATCH, ANCHORS_PER_BATCH, MESSAGES_PER_BATCH = 22, 12, 6, 4
FROZEN_LAYERS = 2


def inputs_of(network: Network, packed: Packed) -> tuple[Tensor, Tensor, Tensor]:
    ids, positions, segments = map(torch.from_numpy, packed[:3])
    return network.pieces(ids), positions, segments


def run(network: Network, sequences: list[list[int]]) -> tuple[Tensor, Tensor, list[slice]]:
    packed = pack(sequences)
    with torch.autocast("cpu", torch.bfloat16):
        states, scores = network(*inputs_of(network, packed))
    return states.float(), scores.float(), packed.spans


def embed(states: Tensor, spans: list[slice]) -> Tensor:
    members = torch.zeros(len(spans), len(states))
    for row, span in enumerate(spans):
        members[row, span] = 1
    return functional.normalize(members @ states, dim=-1)


def tagging_loss(scores: Tensor, steps: list[Labelled]) -> Tensor:
    tags = torch.tensor([TAGS.index(tag) for step in steps for tag in step.tags])
    verbs = torch.tensor([VERBS.index(verb) for step in steps for verb in step.verbs])
    starts = torch.tensor([float(start) for step in steps for start in step.starts])
    return (
        functional.cross_entropy(scores[:, TAG_SCORES], tags, label_smoothing=0.02)
        + 0.6 * functional.cross_entropy(scores[:, VERB_SCORES], verbs, label_smoothing=0.02)
        + 2 * functional.binary_cross_entropy_with_logits(scores[:, START_SCORE], starts)
    )


@torch.no_grad()
def exactly_read(network: Network, pieces: Pieces, steps: list[list[TaggedClause]]) -> float:
    """The share of steps whose clauses, verbs and parts are all right."""
    network.eval()
    labelled = [tagged.label(step) for step in steps]
    encoded = [pieces.step(step.words) for step in labelled]
    _, scores, spans = run(network, [ids for ids, _ in encoded])
    network.train()
    right = [
        decode(step.text, step.words, scores[span][firsts].numpy()) == step.clauses()
        for step, (_, firsts), span in zip(labelled, encoded, spans, strict=True)
    ]
    return float(np.mean(right))


def endless(steps: list[list[TaggedClause]], rng: random.Random) -> Iterator[list[TaggedClause]]:
    """Steps in random order, those with rare verbs or several clauses twice as often."""
    counts = Counter(clause.verb for step in steps for clause in step)
    steps = steps + [step for step in steps if len(step) > 1 or counts[step[0].verb] < len(steps) / 40]
    while True:
        yield from rng.sample(steps, len(steps))


def train(data: Path, work: Path, labels: list[str], updates: int) -> Network:
    """Resumes from the checkpoint in `work`. `labels` are names of controls on real screens."""
    rng = random.Random(0)
    torch.manual_seed(0)
    steps, held_out = tagged.load(data)
    concepts = synonyms.load(data / "synonyms.txt")
    every_contrast = synonyms.load_contrasts(data / "contrasts")
    contrasts = [contrast for contrast in every_contrast if not contrast.held_out]
    messages = [each for place, each in enumerate(tones.load(data / "messages.txt")) if place % tones.HELD_OUT_EVERY]
    written = [text for step in steps for clause in step for part, text in clause.runs if part in ("t", "c", "v")]
    named = [name for concept in concepts for name in (*concept.labels, *concept.phrases)]
    named += [name for contrast in every_contrast for name in (contrast.phrase, contrast.right)]
    kept = vocabulary.prune([*named, *(tagged.label(step).text for step in steps)], work / "tokenizer.json")
    pieces = Pieces(work / "tokenizer.json")
    network = pretrained(Path(hf_hub_download(vocabulary.BASE_MODEL, "model.safetensors")), kept).eval()

    # The pretrained embeddings of ordinary phrases anchor ours, so that fine-tuning keeps what it knew.
    anchors = list(dict.fromkeys(rng.choices(written, k=3000) + rng.choices(labels, k=2000)))
    with torch.no_grad():
        chunks = (
            run(network, [pieces.phrase(text) for text in anchors[at : at + 200]]) for at in range(0, len(anchors), 200)
        )
        anchored = torch.cat([embed(states, spans) for states, _, spans in chunks])

    for frozen in (network.pieces, network.places, network.norm, *list(network.layers)[:FROZEN_LAYERS]):
        frozen.requires_grad_(False)
    body = [weight for weight in network.layers.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(
        [{"params": body, "lr": 1.8e-4}, {"params": network.head.parameters(), "lr": 1e-3}], fused=True
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda done: min((done + 1) / 60, 1 - done / updates))
    checkpoint = work / "encoder.pt"
    saved: list[Any] = [network.layers, network.head, optimiser, schedule]
    if checkpoint.exists():
        for holder, state in zip(saved, torch.load(checkpoint), strict=True):
            holder.load_state_dict(state)
        rng.seed(schedule.last_epoch)

    network.train()
    variation, stream = Variation(steps, labels, rng), endless(steps, rng)
    for update in range(schedule.last_epoch + 1, updates + 1):
        batch = [tagged.label(variation.vary(next(stream))) for _ in range(STEPS_PER_BATCH)]
        encoded = [pieces.step(step.words) for step in batch]
        lines = rng.sample(contrasts, CONTRASTS_PER_BATCH) + [each.as_contrast(rng) for each in rng.sample(concepts, 5)]
        pairs = synonyms.judged_pairs(lines, labels, rng)
        picked = rng.sample(range(len(anchors)), ANCHORS_PER_BATCH)
        toned = rng.sample(messages, MESSAGES_PER_BATCH)
        phrases = [
            [line.phrase for line in lines],
            [line.right for line in lines] + [rng.choice(line.wrong) for line in lines if line.wrong],
            [anchors[index] for index in picked],
            [text for _, text in toned],
        ]
        sequences = [ids for ids, _ in encoded] + [pieces.pair(phrase, label) for phrase, label, _ in pairs]
        states, scores, spans = run(network, sequences + [pieces.phrase(text) for texts in phrases for text in texts])
        words = [span.start + first for span, (_, firsts) in zip(spans, encoded, strict=False) for first in firsts]
        judged = scores[[span.start for span in spans[len(batch) : len(sequences)]], PAIR_SCORE]
        said, shown, plain, told = embed(states, spans[len(sequences) :]).split_with_sizes(list(map(len, phrases)))
        # The embedding's first few dimensions are given over to tone.
        true_tones = torch.tensor([TONES.index(tone) for tone, _ in toned])
        loss = (
            tagging_loss(scores[words], batch)
            + 0.8
            * functional.binary_cross_entropy_with_logits(
                judged, torch.tensor([0.02 + 0.96 * pair[2] for pair in pairs])
            )
            + 0.2 * functional.cross_entropy(said @ torch.cat([shown, plain]).T * 14, torch.arange(len(lines)))
            + 0.1 * functional.cross_entropy(told[:, : len(TONES)] * 30, true_tones)
            + 1.0 * (1 - (plain * anchored[picked]).sum(-1)).mean()
        )
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(body, 1.0)
        optimiser.step()
        schedule.step()
        if update % 250 == 0 or update == updates:
            torch.save([holder.state_dict() for holder in saved], work / "encoder.tmp")
            (work / "encoder.tmp").replace(checkpoint)
            right = exactly_read(network, pieces, held_out)
            print(
                f"encoder {update}/{updates}: loss {loss.item():.3f}, {right:.1%} of {len(held_out)} read exactly",
                file=sys.stderr,
            )
    return network.eval()


def export(network: Network, work: Path, out: Path) -> None:
    inputs = ["vectors", "positions", "segments"]
    example = inputs_of(network, pack([[0, 5, 2]] * 30))
    axes = {name: {0: "rows", 1: "columns"} for name in inputs} | {"states": {0: "pieces"}, "scores": {0: "pieces"}}
    full = work / "encoder.full.onnx"
    torch.onnx.export(
        network, example, full, input_names=inputs, output_names=["states", "scores"], dynamic_axes=axes, dynamo=False
    )
    # Seven-bit weights, because eight can overflow on processors without VNNI.
    quantize_dynamic(full, out / "encoder.onnx", weight_type=QuantType.QInt8, per_channel=True, reduce_range=True)
    vectors = network.pieces.weight.detach().numpy()
    table = np.zeros(len(vectors), PIECE_TABLE)
    table["scale"] = np.abs(vectors).max(1) / 127
    table["vector"] = np.round(vectors / table["scale"][:, None])
    np.save(out / "pieces.npy", table)
    (out / "tokenizer.json").write_bytes((work / "tokenizer.json").read_bytes())
