"""The encoder in PyTorch: a BERT that reads packed rows, with one head that scores each word."""

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from deftly.models.clauses import START_SCORE

WIDTH, HEADS, LAYERS = 384, 12, 12
# A sentence encoder blurs its words together near the top, so the head reads lower layers too.
TAPPED = (5, 9, 12)
_LAYER_NAMES = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "norm": "output.LayerNorm",
}


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.query, self.key, self.value, self.mix = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.widen, self.narrow = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.mix_norm, self.norm = (nn.LayerNorm(WIDTH, eps=1e-12) for _ in range(2))
        self.dropout = nn.Dropout(0.1)

    def forward(self, states: Tensor, barrier: Tensor) -> Tensor:
        rows, columns = states.shape[0], states.shape[1]
        query, key, value = (
            project(states).view(rows, columns, HEADS, WIDTH // HEADS).transpose(1, 2)
            for project in (self.query, self.key, self.value)
        )
        attention = (query @ key.transpose(2, 3) * (WIDTH // HEADS) ** -0.5 + barrier).softmax(-1)
        mixed = (attention @ value).transpose(1, 2).reshape(rows, columns, WIDTH)
        states = self.mix_norm(states + self.dropout(self.mix(mixed)))
        result: Tensor = self.norm(states + self.dropout(self.narrow(functional.gelu(self.widen(states)))))
        return result


class Network(nn.Module):
    def __init__(self, vocabulary: int) -> None:
        super().__init__()
        self.pieces, self.places = nn.Embedding(vocabulary, WIDTH), nn.Embedding(512, WIDTH)
        self.norm = nn.LayerNorm(WIDTH, eps=1e-12)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.head = nn.Sequential(nn.Linear(len(TAPPED) * WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, START_SCORE + 1))

    def forward(self, vectors: Tensor, positions: Tensor, segments: Tensor) -> tuple[Tensor, Tensor]:
        """Each piece's state and scores, with the rows laid end to end."""
        barrier = (segments[:, None, :, None] != segments[:, None, None, :]).float() * -1e4
        states = self.norm(vectors + self.places(positions))
        taps = []
        for number, layer in enumerate(self.layers, 1):
            states = layer(states, barrier)
            taps += [states.reshape(-1, WIDTH)] * (number in TAPPED)
        return taps[-1], self.head(torch.cat(taps, -1))


def pretrained(weights_file: Path, kept_pieces: list[int]) -> Network:
    weights = load_file(weights_file)
    state = {
        "pieces.weight": weights["embeddings.word_embeddings.weight"][torch.tensor(kept_pieces)],
        "places.weight": weights["embeddings.position_embeddings.weight"]
        + weights["embeddings.token_type_embeddings.weight"][0],
    }
    for kind in ("weight", "bias"):
        state[f"norm.{kind}"] = weights[f"embeddings.LayerNorm.{kind}"]
        for layer in range(LAYERS):
            for ours, theirs in _LAYER_NAMES.items():
                state[f"layers.{layer}.{ours}.{kind}"] = weights[f"encoder.layer.{layer}.{theirs}.{kind}"]
    network = Network(len(kept_pieces))
    network.load_state_dict(network.state_dict() | state)
    return network
