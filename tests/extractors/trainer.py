"""Trains one method on a few sentences, with no database, and reads others with it."""

import tomllib

from kbbuilder.config import Config
from kbbuilder.extractors.learning import Example, Material
from kbbuilder.extractors.protocol import Context
from kbbuilder.extractors.registry import EXTRACTORS, LEARNERS
from kbbuilder.extractors.store import publish_model
from kbbuilder.records import Document, Neighbourhood, Tag, arcs_of

TYPES = dict.fromkeys(["Leeds", "Oslo", "Lyon", "Porto", "Turin", "Graz", "Cork", "Bergen", "Ghent", "Malmo"], "GPE")
TYPES |= dict.fromkeys(["Ann Lee", "Bo Chan", "Cy Ward", "Di Moss", "Ed Park", "Flo Hart"], "PERSON")
TYPES |= dict.fromkeys(
    ["Acme", "Borex", "Cyntek", "Dalco", "Elvar", "Fintor", "Gavix", "Helmar", "Ivex", "Jolant", "Korvo", "Lumet"],
    "ORG",
)


class Trainer:
    """Names are tagged, so that no test hangs on what the pipeline makes of an invented one."""

    def __init__(self, method, analyser, models, relations, **training):
        self.method, self.analyser = method, analyser
        config = Config.model_validate({"builtin_relations": False, "relations": relations, "training": training})
        self.context = Context(config, models, analyser.analyse, "test")

    def arcs(self, texts):
        documents = []
        for text in texts:
            places = sorted((text.find(name), name) for name in TYPES if name in text)
            tags = tuple(Tag(start, start + len(name), f"U-{TYPES[name]}") for start, name in places)
            documents.append(Document.of_text(text, tags, fully_tagged=True))
        parsed = zip(documents, self.analyser.analyse(documents), strict=True)
        return [arc for document, parse in parsed for arc in arcs_of(document.kb_id, parse)]

    def train(self, texts):
        """An example is about its first two mentions."""
        arcs = self.arcs(texts)
        ids = {mention.text: mention.entity for arc in arcs for mention in (arc.head, arc.tail)}
        relations = self.context.config.relations.items()

        def pairs(key):
            return {name: {(ids.get(h, h), ids.get(t, t)) for h, t in getattr(each, key)} for name, each in relations}

        def marked(key):
            texts = [(name, text) for name, relation in relations for text in getattr(relation, key)]
            plain = (text.replace("{head:", "").replace("{tail:", "").replace("}", "") for _, text in texts)
            return [
                Example(self.arcs([bare])[0], name, text.index("{tail:") < text.index("{head:"), key == "examples")
                for (name, text), bare in zip(texts, plain, strict=True)
            ]

        material = Material(
            arcs=arcs,
            examples=marked("examples"),
            struck=marked("negative_examples"),
            seeds=pairs("seeds"),
            negative_seeds=pairs("negative_seeds"),
        )

        def write(folder):
            self.summary = LEARNERS[self.method](self.context, material, folder)

        self.model = publish_model(self.context.models, self.method, write, {})
        return self

    @property
    def shown(self):
        """The sentences that it says it learnt, as the config would read them."""
        return tomllib.loads(
            "shown = [\n" + "".join(f"{line}\n" for line in self.summary.lines if line[0] in '"#') + "]"
        )["shown"]

    def votes(self, arcs):
        return list(EXTRACTORS[self.method](self.context).vote(arcs, Neighbourhood()))

    def scores(self, *texts):
        arcs = {arc.kb_id: arc for arc in self.arcs(texts)}
        votes = sorted(self.votes(list(arcs.values())), key=lambda vote: vote.score)
        mentions = (each for arc in arcs.values() for each in (arc.head, arc.tail))
        names = {each.entity: each.text for each in mentions if each.kind != "pronoun"}
        pairs = (arcs[vote.arc].arguments(vote.inverse) for vote in votes)
        return {(names[h.entity], names[t.entity]): vote.score for (h, t), vote in zip(pairs, votes, strict=True)}

    def believed(self, *texts):
        return {pair for pair, score in self.scores(*texts).items() if score >= self.context.config.min_confidence}
