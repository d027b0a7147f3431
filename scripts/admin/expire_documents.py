"""Remove the documents that are dated before a day, with the facts that only they support. Needs the py2neo extra.

Without --apply, only list them. A document with no date stays, as does one dated "2019" until all of 2019 has expired.
"""

import argparse
import sys
from datetime import date

from kbbuilder import KbError, KnowledgeBase

# The database may hold other Document nodes: ours are those with a kb_id.
EXPIRED = """
MATCH (d:Document)
WHERE d.kb_id IS NOT NULL AND d.date < left($before, size(d.date))
RETURN d.kb_id AS kb_id, d.id AS id, d.date AS date ORDER BY date, id
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("before", type=date.fromisoformat, metavar="YYYY-MM-DD")
    parser.add_argument("--kb", metavar="DIR")
    parser.add_argument("--apply", action="store_true")
    arguments = parser.parse_args()
    with KnowledgeBase(arguments.kb) as kb:
        expired = kb.py2neo().run(EXPIRED, before=arguments.before.isoformat()).data()
        for document in expired:
            print(document["date"], repr(document["id"]))
        if arguments.apply and expired:
            # Deleting the nodes through py2neo would leave their arcs and facts behind.
            print(f"Removed {kb.remove(document['kb_id'] for document in expired)}")
        else:
            print(f"Would remove {len(expired)}")


if __name__ == "__main__":
    try:
        main()
    except KbError as error:
        sys.exit(f"Error: {error}")
