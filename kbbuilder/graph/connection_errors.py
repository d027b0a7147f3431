"""Tells a server that is down, which is worth waiting for, from an address that can never work as it is written."""

import traceback
from urllib.parse import urlsplit

from kbbuilder.errors import DatabaseError, UnavailableError


def check_uri(uri: str) -> None:
    if "@" in uri:
        raise DatabaseError("NEO4J_URI must not hold a user or password; set NEO4J_USERNAME and NEO4J_PASSWORD")
    try:
        parts = urlsplit(uri)
    except ValueError as error:
        raise DatabaseError(f"NEO4J_URI is {uri}, which is not an address: {error}") from None
    if parts.scheme in ("http", "https"):
        raise DatabaseError(f"NEO4J_URI is {uri}, an HTTP address; use the Bolt one, as in bolt://localhost:7687")
    try:
        is_valid = parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid:
        raise DatabaseError(f"NEO4J_URI is {uri}, whose port is not a number from 1 to 65535; Neo4j's usual is 7687")


def unreachable(uri: str, error: Exception) -> DatabaseError:
    """The driver raises one class for all of these, with the cause some way down a chain or a group of errors."""
    causes = "".join(traceback.format_exception(error, limit=0))
    if "CERTIFICATE_VERIFY_FAILED" in causes:
        reason = causes.partition("certificate verify failed: ")[2].partition(" (_ssl")[0].splitlines() or ["invalid"]
        return DatabaseError(
            f"the certificate of Neo4j at {uri} is not trusted ({reason[0].rstrip('.')}). Name a file with its "
            "authority's certificate in SSL_CERT_FILE or, to accept any certificate, write +ssc for +s in NEO4J_URI"
        )
    if "looks like HTTP" in causes:
        return DatabaseError(f"{uri} is an HTTP port; set NEO4J_URI to Neo4j's Bolt port, which is usually 7687")
    if "WRONG_VERSION_NUMBER" in causes:
        return DatabaseError(f"{uri} answers without TLS; check the port in NEO4J_URI, or take +s out of its scheme")
    if "Failed to DNS resolve" in causes or "Cannot resolve address" in causes:
        return UnavailableError(f"cannot reach Neo4j at {uri}: no host has that name; check NEO4J_URI")
    if "Connection refused" in causes:
        advice = "nothing listens on that port, so the server is down or the port is wrong"
    elif "SSLEOFError" in causes or "handshake" in causes:
        advice = "it hung up when greeted, so it is starting, or NEO4J_URI's scheme is wrong about encryption (+s)"
    else:
        advice = "it does not answer"
    return UnavailableError(
        f"cannot reach Neo4j at {uri}: {advice}. What was committed is safe: run this again once the server answers"
    )
