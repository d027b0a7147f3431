"""Links into Neo4j Browser."""

from urllib.parse import quote, urlencode, urlsplit


def browser_url(http: str, bolt_uri: str, username: str, query: str) -> str:
    """Opens Browser with the login form filled in, all but the password, and the query ready to run.

    >>> browser_url("http://127.0.0.1:7474", "bolt://127.0.0.1:7687", "neo4j", "RETURN 1+1")
    'http://127.0.0.1:7474/browser/?dbms=bolt%3A%2F%2Fneo4j%40127.0.0.1%3A7687&cmd=edit&arg=RETURN%201%2B1'
    """
    bolt = urlsplit(bolt_uri)
    dbms = f"{bolt.scheme}://{quote(username, safe='')}@{bolt.netloc.rpartition('@')[2]}"
    return f"{http.rstrip('/')}/browser/?" + urlencode({"dbms": dbms, "cmd": "edit", "arg": query}, quote_via=quote)
