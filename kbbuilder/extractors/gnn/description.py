"""What a GNN's folder says about its weights. Reading it needs no torch."""

from pathlib import Path

import msgspec

from kbbuilder.errors import ModelError

DESCRIPTION_FILE = "gnn.json"
WEIGHTS_FILE = "gnn.npz"
WORDS_FILE = "words.npz"


class Description(msgspec.Struct, frozen=True):
    encoder_model: str
    encoder_identity: str
    rounds: int
    columns: tuple[str, ...]
    lines: tuple[tuple[float, ...], ...]
    """Its calibration."""
    infers: tuple[str, ...]
    """The relations that it is trusted to infer of a pair."""
    states: tuple[str, ...]
    """Those that it is trusted to find in a sentence."""


def describe(folder: Path) -> Description:
    try:
        return msgspec.json.decode((folder / DESCRIPTION_FILE).read_bytes(), type=Description)
    except (OSError, msgspec.DecodeError) as error:
        raise ModelError(f"cannot read the GNN in {folder} ({error}); train it again") from error
