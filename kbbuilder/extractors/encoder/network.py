"""The encoder's network. Mention pooling follows Baldini Soares et al. (2019), without their entity markers.

x = Transformer(word pieces + marks)                      (pieces, width)
h, t, p, b = the means of x over each pool                (pairs, width)
c = softmax((A [h, t]) . K x) x                           what the pair attends to
logits = O gelu(W [h, t, p, b, c] + U h * V t + shape)    (pairs, labels)
"""

from typing import Any

import torch
from torch import Tensor, nn

from kbbuilder.extractors.encoder.windows import POOLS, SHAPES

HIDDEN = 256
KEY = 64
DROPOUT = 0.1
_PRIOR = -3.0


class Head(nn.Module):
    def __init__(self, width: int, labels: int) -> None:
        super().__init__()
        self.query, self.key = nn.Linear(2 * width, KEY), nn.Linear(width, KEY)
        self.left, self.right = nn.Linear(width, HIDDEN), nn.Linear(width, HIDDEN)
        self.mix = nn.Linear((POOLS + 1) * width, HIDDEN)
        self.shapes = nn.Embedding(SHAPES, HIDDEN)
        self.out = nn.Linear(HIDDEN, labels)
        self.dropout = nn.Dropout(DROPOUT)
        nn.init.zeros_(self.shapes.weight)
        nn.init.constant_(self.out.bias, _PRIOR)

    def pool(self, states: Tensor, pools: Tensor) -> Tensor:
        """One sentence's (pieces, width) to (pairs, POOLS + 1, width)."""
        pooled = pools @ states
        attention = self.query(pooled[:, :2].flatten(1)) @ self.key(states).transpose(0, 1) / KEY**0.5
        return torch.cat([pooled, (attention.softmax(1) @ states)[:, None]], 1)

    def forward(self, pooled: Tensor, shapes: Tensor) -> Tensor:
        mixed = self.mix(self.dropout(pooled.flatten(1))) + self.shapes(shapes).sum(1)
        hidden = nn.functional.gelu(mixed + self.left(pooled[:, 0]) * self.right(pooled[:, 1]))
        logits: Tensor = self.out(self.dropout(hidden))
        return logits


class Network(nn.Module):
    def __init__(self, body: Any, marks: int, labels: int) -> None:
        """`body` is a Hugging Face encoder. Its table of word pieces is not trained."""
        super().__init__()
        self.body = body
        self.pieces = body.get_input_embeddings().requires_grad_(False)
        self.marks = nn.Embedding(marks + 1, self.pieces.embedding_dim, padding_idx=0)
        self.head = Head(body.config.hidden_size, labels)
        nn.init.zeros_(self.marks.weight)

    def read(self, ids: Tensor, marks: Tensor, mask: Tensor | None = None) -> Tensor:
        """(sentences, pieces) to (sentences, pieces, width)."""
        inputs = nn.functional.dropout(self.pieces(ids) + self.marks(marks).sum(2), DROPOUT / 2, self.training)
        states: Tensor = self.body(inputs_embeds=inputs, attention_mask=mask).last_hidden_state
        return states

    def forward(self, ids: Tensor, marks: Tensor, pools: Tensor, shapes: Tensor) -> Tensor:
        """The logits of one `Window`."""
        logits: Tensor = self.head(self.head.pool(self.read(ids[None], marks[None])[0], pools), shapes)
        return logits
