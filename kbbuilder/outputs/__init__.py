"""Records in, files out. No format's library is imported until a file of that format is written."""

from kbbuilder.outputs.files import check_target, replacing
from kbbuilder.outputs.formats import writer_for

__all__ = ["check_target", "replacing", "writer_for"]
