"""Links into Neo4j Browser, and cypher/browser/ in the forms that Browser loads.

A query's first comment is its title, and the next ones describe it. Its first clause names its inputs, as in
`WITH "Acme" AS name`.
"""

import hashlib
import io
import json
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
OPEN_AT_FIRST = QUERIES[:2]
INPUT = re.compile(r'"([^"\n]*)" AS (\w+)')
SERVED_UNDER = "browser/kbbuilder"
OWN_STYLE = "browser.grass"
"""In a knowledge base's folder, it is used in place of ours."""


def browser_url(http: str, bolt_uri: str, username: str, query: str | None = None) -> str:
    """Opens Browser with the login form filled in, all but the password, and any query ready to run.

    >>> browser_url("http://127.0.0.1:7474", "bolt://127.0.0.1:7687", "neo4j", "RETURN 1+1")
    'http://127.0.0.1:7474/browser/?dbms=bolt%3A%2F%2Fneo4j%40127.0.0.1%3A7687&cmd=edit&arg=RETURN%201%2B1'
    """
    bolt = urlsplit(bolt_uri)
    dbms = f"{bolt.scheme}://{quote(username, safe='')}@{bolt.netloc.rpartition('@')[2]}"
    editor = {"cmd": "edit", "arg": query} if query else {}
    return f"{http.rstrip('/')}/browser/?" + urlencode({"dbms": dbms, **editor}, quote_via=quote)


def browser_query(name: str) -> str:
    return _shipped(f"{name}.cypher")


def browser_files() -> dict[str, bytes]:
    """The page for `:guide`, and the style sheet and favourites, which Browser also takes when dropped on it."""
    favourites = io.BytesIO()
    with zipfile.ZipFile(favourites, "w") as archive:
        for name in QUERIES:
            archive.writestr(zipfile.ZipInfo(f"kbbuilder/{name}.cypher"), browser_query(name))
    guide = Template(_shipped("guide.html")).substitute(queries="\n".join(map(_form, QUERIES)))
    return {
        "guide.html": guide.encode(),
        "style.grass": _shipped("style.grass").encode(),
        "queries.zip": favourites.getvalue(),
    }


def login_commands(own_style: Path) -> str:
    """What Browser runs after a login, as a value for neo4j.conf in which `$http` is still to be replaced.

    Each command but `guide` adds a frame, above those that finished before it. So the style is given in full and not by
    its address, and only the first page waits for a file. A semicolon that is not in quotes would end the command.
    With autoComplete, Browser would draw every arc between the nodes that a query returns.
    """
    style = own_style.read_text("utf-8-sig", "replace") if own_style.is_file() else _shipped("style.grass")
    escaped = json.dumps(" ".join(style.split()).replace(";", "';'"))[1:-1].replace("$", r"\u0024")
    served = f"http://127.0.0.1:$http/{SERVED_UNDER}"
    return f"config autoComplete:false; play {served}/start.html; guide {served}/guide.html; style {escaped}"


def furnished_jar(jars: list[Path]) -> Path:
    """A copy of Browser's jar with our files added, made once for each content.

    The content security policy lets Browser fetch from its own origin only, where Neo4j serves just that one jar.
    """
    added = browser_files() | {"start.html": _shipped("start.html").encode()}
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


def _form(name: str) -> str:
    """A query's part of the guide. Browser copies the text of a box, unescaped, to the span with its key.

    That text is read as the key of a map, because between backticks quotes and backslashes need no escaping.
    """
    text = browser_query(name)
    header = re.split(r"(?m)^(?!//)", text, maxsplit=1)[0]
    title, *about = (escape(line.removeprefix("// ")) for line in header.splitlines())
    body, boxes = escape(text.removeprefix(header), quote=False), ""
    for place, (value, key) in enumerate(INPUT.findall(body)):
        box = f'<input class="box{place}" value-for="{name}-{key}" placeholder=" " autocomplete="off">'
        boxes += f"<label>{key.replace('_', ' ')} {box}</label>"
        copy = f'</span><span class="box{place}" value-key="{name}-{key}"></span><span hidden>'
        body = body.replace(f'"{value}" AS {key}', f"trim(keys({{` {copy}`: 0}})[0]) AS {key}")
    return (
        f'<details id="kb-{name}"{" open" * (name in OPEN_AT_FIRST)}><summary>{title}</summary>'
        f'<p>{" ".join(about)}</p>{boxes}<pre class="runnable"><span hidden>// {title}\n{body}</span>'
        '<button aria-label="Copy the query to the editor"></button></pre></details>'
    )
