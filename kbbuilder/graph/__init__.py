"""The only room that speaks to Neo4j.

Its functions take a `Transaction` first and are run through `Database.read` or `Database.write`, which may call
them more than once. One that changes the graph assumes the write lock, which `Database.write` takes.
"""

from kbbuilder.own_process import hidden

with hidden("pandas", "pyarrow"):  # The driver can convert their types, which we never give it.
    from kbbuilder.graph.database import Database, Login
    from kbbuilder.graph.transaction import Transaction

__all__ = ["Database", "Login", "Transaction"]
