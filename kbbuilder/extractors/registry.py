"""Every extractor by name, and how each trained one learns."""

from collections.abc import Callable, Mapping

from kbbuilder.extractors import bootstrap, distant, encoder, entailment, gnn, supervised, universal
from kbbuilder.extractors.learning import Learner
from kbbuilder.extractors.patterns import PatternExtractor
from kbbuilder.extractors.protocol import Context, Extractor
from kbbuilder.extractors.starter import StarterExtractor

EXTRACTORS: Mapping[str, Callable[[Context], Extractor]] = {
    "patterns": PatternExtractor,
    "starter": StarterExtractor,
    "supervised": supervised.SupervisedExtractor,
    "bootstrap": bootstrap.BootstrapExtractor,
    "entailment": entailment.EntailmentExtractor,
    "distant": distant.DistantExtractor,
    "universal": universal.UniversalExtractor,
    "encoder": encoder.EncoderExtractor,
    "gnn": gnn.GnnExtractor,
}
LEARNERS: Mapping[str, Learner] = {
    "supervised": supervised.learn,
    "bootstrap": bootstrap.learn,
    "entailment": entailment.learn,
    "distant": distant.learn,
    "universal": universal.learn,
    "encoder": encoder.learn,
    "gnn": gnn.learn,
}
