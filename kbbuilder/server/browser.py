"""Links into Neo4j Browser, and cypher/browser/ in the forms that Browser loads.

A query's first comment is its title, and the next ones describe it. Its first clause names its inputs, as in
`WITH "Acme" AS name`.
"""

import hashlib
import io
import re
import zipfile
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template
from urllib.parse import quote, urlencode, urlsplit

from kbbuilder.atomic import atomic_write
from kbbuilder.server.cache import cache_folder

QUERIES = (
    "best_facts",
    "facts_about",
    "facts_as_of",
    "timeline",
    "evidence",
    "ownership",
    "path",
    "conflicts",
    "disagreements",
    "last_run_changes",
    "search",
)
"""In the order of the guide."""
INPUT = re.compile(r'"([^"\n]*)" AS (\w+)')
SERVED_UNDER = "browser/kbbuilder"
OWN_STYLE = "browser.grass"
"""In a knowledge base's folder, it is served in place of ours."""


def browser_url(http: str, bolt_uri: str, username: str, query: str) -> str:
    """Opens Browser with the login form filled in, all but the password, and the query ready to run.

    >>> browser_url("http://127.0.0.1:7474", "bolt://127.0.0.1:7687", "neo4j", "RETURN 1+1")
    'http://127.0.0.1:7474/browser/?dbms=bolt%3A%2F%2Fneo4j%40127.0.0.1%3A7687&cmd=edit&arg=RETURN%201%2B1'
    """
    bolt = urlsplit(bolt_uri)
    dbms = f"{bolt.scheme}://{quote(username, safe='')}@{bolt.netloc.rpartition('@')[2]}"
    return f"{http.rstrip('/')}/browser/?" + urlencode({"dbms": dbms, "cmd": "edit", "arg": query}, quote_via=quote)


def browser_query(name: str) -> str:
    return _shipped(f"{name}.cypher")


def browser_files() -> dict[str, bytes]:
    """The guide for `:play`, and the style sheet and favourites, which Browser also takes when dropped on it."""
    favourites = io.BytesIO()
    with zipfile.ZipFile(favourites, "w") as archive:
        for name in QUERIES:
            archive.writestr(zipfile.ZipInfo(f"kbbuilder/{name}.cypher"), browser_query(name))
    titles, slides = zip(*map(_slide, QUERIES), strict=True)
    contents = "".join(f"<li>{title}</li>" for title in titles)
    guide = Template(_shipped("guide.html")).substitute(contents=contents, slides="\n".join(slides))
    return {
        "guide.html": guide.encode(),
        "style.grass": _shipped("style.grass").encode(),
        "queries.zip": favourites.getvalue(),
    }


def furnished_jar(jars: list[Path], own_style: Path) -> Path:
    """A copy of Browser's jar with our files added, made once for each content. It must come first on the classpath.

    The content security policy lets Browser fetch from its own origin only, where Neo4j serves just that one jar.
    """
    added = browser_files() | ({"style.grass": own_style.read_bytes()} if own_style.is_file() else {})
    original = next(jar for jar in jars if jar.name.startswith("neo4j-browser-"))
    target = cache_folder() / f"{original.stem}-{hashlib.sha256(b''.join(added.values())).hexdigest()[:12]}.jar"
    if not target.exists():
        with atomic_write(target) as file:
            file.write(original.read_bytes())
            with zipfile.ZipFile(file, "a") as archive:
                archive.mkdir(SERVED_UNDER)
                for name, content in added.items():
                    archive.writestr(f"{SERVED_UNDER}/{name}", content)
    return target


def _shipped(name: str) -> str:
    return files("kbbuilder.cypher").joinpath("browser").joinpath(name).read_text("utf-8")


def _slide(name: str) -> tuple[str, str]:
    """A query's title, and its page of the guide. Browser copies what is typed in a box to the span with its key."""
    text = escape(browser_query(name), quote=False)
    header = re.split(r"(?m)^(?!//)", text, maxsplit=1)[0]
    title, *about = (line.removeprefix("// ") for line in header.splitlines())
    boxes = "".join(
        f'<p><label>{key.replace("_", " ")} <input value-for="{name}-{key}" value="{value}" size="24"></label></p>'
        for value, key in INPUT.findall(text)
    )
    body = INPUT.sub(rf'"<span value-key="{name}-\2">\1</span>" AS \2', text.removeprefix(header))
    return title, (
        f'<slide class="row-fluid"><div class="col-sm-3"><h3>{title}</h3><p>{" ".join(about)}</p>{boxes}</div>'
        f'<div class="col-sm-9"><pre class="pre-scrollable code runnable">// {title}\n{body}</pre></div></slide>'
    )
