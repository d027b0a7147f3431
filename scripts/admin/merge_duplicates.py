"""Merge the entities that are surely duplicates. Without --apply, only list them.

`kbbuilder entity decisions` lists the merges afterwards, and `kbbuilder entity undo ID` takes one back.
"""

import argparse
import sys

from kbbuilder import KbError, KnowledgeBase


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kb", metavar="DIR")
    parser.add_argument("--min-score", type=float, default=0.9, help="of a suggestion (default: %(default)s)")
    parser.add_argument("--limit", type=int, default=100, help="suggestions to look at (default: %(default)s)")
    parser.add_argument("--apply", action="store_true")
    arguments = parser.parse_args()
    with KnowledgeBase(arguments.kb) as kb:
        merged: set[str] = set()
        for suggestion in kb.suggest_entities(arguments.limit):
            if suggestion.action != "merge" or suggestion.score < arguments.min_score:
                continue
            lesser, greater = sorted(suggestion.entities, key=lambda each: (each.documents, len(each.name), each.kb_id))
            # A likeness between A and B, and another between B and C, are no reason to join A to C.
            if merged.isdisjoint((lesser.kb_id, greater.kb_id)):
                merged.update((lesser.kb_id, greater.kb_id))
                if arguments.apply:
                    kb.merge_entities(lesser.kb_id, greater.kb_id)
                verb = "Merged" if arguments.apply else "Would merge"
                print(f"{verb} {lesser.name!r} into {greater.name!r}, score {suggestion.score:.2f}")


if __name__ == "__main__":
    try:
        main()
    except KbError as error:
        sys.exit(f"Error: {error}")
