"""The starter's network. Each module is exported as one ONNX graph.

x = Transformer(word pieces + marks), at each word        (words, 384)    Encoder
m = W [x_first, x_last, x_root, mean x] + form            (mentions, 256) Mentions
q = gelu(H m_head + T m_tail + U m_head * V m_tail + shapes)              Pairs
c = softmax(Q q . K x + bias[region]) V x, in eight heads, over the pair's sentence
h = MLP(q, c); relations = R h; statuses = S h + S_r h    (pairs, 51); (pairs, 51, 6)

Mention pooling follows Baldini Soares et al. (2019) without their markers, and antecedent ranking Lee et al. (2017).
S h alone is the status of whatever joins the pair, which serves relations that the network does not know.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, gelu, normalize, scaled_dot_product_attention

from kbbuilder.records.scores import STATUSES
from kbbuilder.starter.inputs import LINK_SHAPES, MARKS, PAIR_SHAPES, REGIONS
from kbbuilder.starter.outputs import ANY_RELATION, FORMS, NAME_TYPES, QUALIFIERS, RELATIONS, TAGS

HIDDEN = 256
HEADS = 8
KEY = 32
DROPOUT = 0.1
FAR_BELOW = -1e4


def _embedding(rows: int, width: int, **options: Any) -> nn.Embedding:
    table = nn.Embedding(rows, width, **options)
    nn.init.zeros_(table.weight)
    return table


class Layer(nn.Module):
    """A BERT layer over windows laid end to end, so that no work is spent on padding."""

    def __init__(self, bert: Any) -> None:
        super().__init__()
        own = bert.attention.self
        self.heads = own.num_attention_heads
        self.qkv = nn.Linear(own.query.in_features, 3 * own.query.out_features)
        self.qkv.weight.data = torch.cat([own.query.weight, own.key.weight, own.value.weight]).detach()
        self.qkv.bias.data = torch.cat([own.query.bias, own.key.bias, own.value.bias]).detach()
        self.merge, self.first_norm = bert.attention.output.dense, bert.attention.output.LayerNorm
        self.up, self.down, self.second_norm = bert.intermediate.dense, bert.output.dense, bert.output.LayerNorm

    def forward(self, states: Tensor, sizes: Sequence[int] | None) -> Tensor:
        width = self.merge.in_features
        qkv = self.qkv(states).view(-1, 3, self.heads, width // self.heads)
        parts = [
            scaled_dot_product_attention(*window.permute(1, 2, 0, 3)[:, None].unbind())[0].transpose(0, 1)
            for window in (qkv.split(list(sizes)) if sizes else [qkv])
        ]
        attended = self.merge(torch.cat(parts).reshape(-1, width))
        states = self.first_norm(states + dropout(attended, DROPOUT, self.training))
        return self.second_norm(states + dropout(self.down(gelu(self.up(states))), DROPOUT, self.training))


class Encoder(nn.Module):
    def __init__(self, bert: Any) -> None:
        """The table of word pieces is not trained, so that words which training never met keep their meaning."""
        super().__init__()
        embeddings, width = bert.embeddings, bert.config.hidden_size
        self.pieces = embeddings.word_embeddings.requires_grad_(False)
        self.positions = embeddings.position_embeddings.requires_grad_(False)
        self.positions.weight += embeddings.token_type_embeddings.weight[0].detach()
        self.norm = embeddings.LayerNorm
        self.marks = _embedding(MARKS, width, padding_idx=0)
        self.late_marks = _embedding(MARKS, width, padding_idx=0)
        self.layers = nn.ModuleList(map(Layer, bert.encoder.layer))
        self.tagger, self.neighbours = nn.Linear(width, HIDDEN), nn.Linear(2 * width, HIDDEN, bias=False)
        self.tags = nn.Linear(HIDDEN, len(TAGS) + len(NAME_TYPES))

    def freeze(self, layers: int) -> None:
        """Stop training the lowest layers and what lies below them. Each of the six saves a ninth of a step."""
        for module in (self.norm, self.marks, self.layers[:layers]):
            module.requires_grad_(False)

    def forward(
        self, ids: Tensor, marks: Tensor, edges: Tensor, sizes: Sequence[int] | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The words' states, and the logits of their tags and their types. `sizes` are those of several windows."""
        places = torch.cat([torch.arange(size, device=ids.device) for size in sizes or [ids.shape[0]]])
        states = self.norm(self.pieces(ids) + self.positions(places) + self.marks(marks).sum(1))
        states = dropout(states, DROPOUT, self.training)
        for layer in self.layers:
            states = layer(states, sizes)
        words = states[edges].mean(1) + self.late_marks(marks[edges[:, 0]]).sum(1)
        words = dropout(words, DROPOUT, self.training)
        padded = nn.functional.pad(words, (0, 0, 1, 1))
        beside = self.neighbours(torch.cat([padded[:-2], padded[2:]], 1))
        logits = self.tags(gelu(self.tagger(words) + beside))
        return words, logits[:, : len(TAGS)], logits[:, len(TAGS) :]


class Mentions(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.mix, self.norm = nn.Linear(4 * width, HIDDEN), nn.LayerNorm(HIDDEN)
        self.forms = _embedding(len(FORMS), HIDDEN)

    def forward(self, states: Tensor, words: Tensor, weights: Tensor, forms: Tensor) -> Tensor:
        return self.norm(self.mix(torch.cat([states[words].flatten(1), weights @ states], 1)) + self.forms(forms))


class FineTypes(nn.Module):
    """Puts a mention near the base model's sentence vector of what it is, so that any words can name a type."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.mix = nn.Linear(width, width)
        nn.init.eye_(self.mix.weight)

    def forward(self, states: Tensor, weights: Tensor) -> Tensor:
        return normalize(self.mix(weights @ states), dim=1)


class Pairs(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.head, self.tail = nn.Linear(HIDDEN, 2 * HIDDEN), nn.Linear(HIDDEN, 2 * HIDDEN)
        self.shapes = _embedding(PAIR_SHAPES, HIDDEN)
        self.query, self.words = nn.Linear(HIDDEN, HEADS * KEY), nn.Linear(width, 2 * HEADS * KEY)
        self.regions = nn.Parameter(_first_regions())
        self.norm = nn.LayerNorm(HEADS * KEY)
        self.mix, self.deep = nn.Linear(HIDDEN + HEADS * KEY, HIDDEN), nn.Linear(HIDDEN, HIDDEN)
        self.relations = nn.Linear(HIDDEN, len(RELATIONS))
        self.status = nn.Linear(HIDDEN, len(STATUSES))
        nn.init.constant_(self.relations.bias, -6.0)

    def forward(
        self, states: Tensor, mentions: Tensor, pairs: Tensor, regions: Tensor, shapes: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Each pair's vector, the logits of the relations in any status, and those of its own status."""
        head, tail = self.head(mentions)[pairs[:, 0]], self.tail(mentions)[pairs[:, 1]]
        product = head[:, HIDDEN:] * tail[:, HIDDEN:]
        pair = gelu(head[:, :HIDDEN] + tail[:, :HIDDEN] + product + self.shapes(shapes).sum(1))
        keys, values = self.words(states).view(-1, 2, HEADS, KEY).permute(1, 2, 0, 3).unbind()
        queries = self.query(pair).view(-1, HEADS, KEY).transpose(0, 1) / KEY**0.5
        bias = nn.functional.embedding(regions, self.regions).permute(2, 0, 1)
        context = ((queries @ keys.transpose(1, 2) + bias).softmax(2) @ values).transpose(0, 1).flatten(1)
        hidden = gelu(self.mix(dropout(torch.cat([pair, self.norm(context)], 1), DROPOUT, self.training)))
        hidden = dropout(hidden + gelu(self.deep(hidden)), DROPOUT, self.training)
        return hidden, self.relations(hidden), self.status(hidden)


def _first_regions() -> Tensor:
    """At first each head of attention prefers one region: the path, the words between, and so on."""
    regions = torch.arange(REGIONS // 2)
    in_text, in_tree = regions // 6, regions % 6
    liked = [in_tree >= 4, in_tree == 5, in_tree == 2, (in_tree == 1) | (in_tree == 3)]
    liked += [in_text == 3, in_text == 2, in_text == 1, (in_tree >= 4) & (in_text == 3)]
    return torch.cat([torch.full((REGIONS // 2, HEADS), FAR_BELOW), 3.0 * torch.stack(liked, 1)])


class Details(nn.Module):
    """What is asked only of the few pairs that have a relation, in a row for each relation."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.statuses = nn.Linear(HIDDEN, len(RELATIONS) * len(STATUSES))
        self.query, self.keys = (
            nn.Linear(HIDDEN, 2 * len(QUALIFIERS) * KEY),
            nn.Linear(width, 2 * len(QUALIFIERS) * KEY),
        )
        self.relations = _embedding(len(RELATIONS) + 1, HIDDEN, padding_idx=ANY_RELATION)
        self.regions = _embedding(REGIONS, 2 * len(QUALIFIERS))
        self.none = nn.Linear(HIDDEN, 2 * len(QUALIFIERS))
        nn.init.zeros_(self.statuses.weight)
        nn.init.constant_(self.none.bias, 5.0)

    def forward(
        self, states: Tensor, hidden: Tensor, status: Tensor, regions: Tensor, asked: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Logits of the relation's status, and of its qualifiers' first and last words: (rows, 10, 1 + words)."""
        is_asked = asked[:, None] == torch.arange(len(RELATIONS), device=asked.device)
        statuses = self.statuses(hidden).view(-1, len(RELATIONS), len(STATUSES))
        statuses = status + (statuses * is_asked[:, :, None]).sum(1)
        hidden = hidden + self.relations(asked)
        queries = self.query(hidden).view(-1, 2 * len(QUALIFIERS), KEY).transpose(0, 1) / KEY**0.5
        keys = self.keys(states).view(-1, 2 * len(QUALIFIERS), KEY).permute(1, 2, 0)
        words = (queries @ keys).transpose(0, 1) + self.regions(regions).transpose(1, 2)
        words = words + FAR_BELOW * (regions == 0)[:, None].float()
        return statuses, torch.cat([self.none(hidden)[:, :, None], words], 2)


class References(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.reference, self.antecedent = nn.Linear(HIDDEN, HIDDEN), nn.Linear(HIDDEN, HIDDEN)
        self.shapes = _embedding(LINK_SHAPES, HIDDEN // 2)
        self.score, self.none = nn.Linear(HIDDEN // 2, 1), nn.Linear(HIDDEN, 1)

    def forward(self, mentions: Tensor, links: Tensor, shapes: Tensor) -> Tensor:
        """For (links, 2) references and antecedents: the logit against the reference's standing for no mention."""
        one, other = self.reference(mentions)[links[:, 0]], self.antecedent(mentions)[links[:, 1]]
        half = HIDDEN // 2
        hidden = gelu(one[:, :half] + other[:, :half] + one[:, half:] * other[:, half:] + self.shapes(shapes).sum(1))
        match = (one[:, half:] * other[:, half:]).sum(1) / half**0.5
        return self.score(hidden)[:, 0] + match - self.none(mentions)[links[:, 0], 0]


class Starter(nn.Module):
    def __init__(self, bert: Any) -> None:
        super().__init__()
        width = bert.config.hidden_size
        self.encoder, self.mentions, self.fine_types = Encoder(bert), Mentions(width), FineTypes(width)
        self.pairs, self.details, self.references = Pairs(width), Details(width), References()
