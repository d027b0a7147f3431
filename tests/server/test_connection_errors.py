"""Each wrong address is named. The wrong servers are small ones on loopback, which the tests run themselves."""

import socket
import ssl
import struct
import subprocess
import threading
from contextlib import contextmanager, suppress

import pytest

from kbbuilder.errors import DatabaseError, UnavailableError
from kbbuilder.graph import Database, Login
from kbbuilder.graph.migrations import check_server


@contextmanager
def serving(answer):
    def serve():
        with suppress(OSError):
            while True:
                with listener.accept()[0] as client, suppress(OSError):
                    answer(client)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield listener.getsockname()[1]
        with suppress(OSError):
            listener.shutdown(socket.SHUT_RDWR)


def refusal(uri):
    with pytest.raises(DatabaseError) as raised:
        Database(Login(uri, "neo4j", "password"))
    return raised.value


def as_http(client):
    client.recv(4096)
    client.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")


def as_neo4j_4(client):
    """Agrees to Bolt 4.4, and answers each message with a SUCCESS that names the server."""
    incoming = client.makefile("rb")
    incoming.read(20)
    client.sendall(b"\0\0\4\4")
    success = b"\xb1\x70\xa1\x86server\x8cNeo4j/4.4.42"
    while header := incoming.read(2):
        if not incoming.read(struct.unpack(">H", header)[0]):
            client.sendall(struct.pack(">H", len(success)) + success + b"\0\0")


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_the_http_port(scheme):
    with serving(as_http) as port:
        assert "is an HTTP port" in str(refusal(f"{scheme}://127.0.0.1:{port}"))
        assert "without TLS" in str(refusal(f"{scheme}+s://127.0.0.1:{port}"))


@pytest.mark.parametrize("scheme", ["bolt+s", "neo4j+s"])
def test_an_untrusted_certificate_is_not_waited_for(tmp_path, scheme):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost"]
    subprocess.run([*make, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with serving(lambda client: context.wrap_socket(client, server_side=True).close()) as port:
        error = refusal(f"{scheme}://127.0.0.1:{port}")
    assert "is not trusted (self" in str(error)
    assert not isinstance(error, UnavailableError)


@pytest.mark.parametrize("port", ["76x7", "99999", "-1", "0"])
def test_a_port_that_is_no_port(port):
    assert "port is not a number" in str(refusal(f"bolt://127.0.0.1:{port}"))


def test_a_port_where_nothing_listens_is_worth_waiting_for():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        error = refusal(f"neo4j://127.0.0.1:{held.getsockname()[1]}")
    assert isinstance(error, UnavailableError)
    assert "nothing listens on that port" in str(error)


def test_an_old_server_is_named():
    with serving(as_neo4j_4) as port:
        assert "is Neo4j 4.4.42; kbbuilder needs Neo4j 5.26" in str(refusal(f"bolt://127.0.0.1:{port}"))
    with pytest.raises(DatabaseError, match=r"5\.25\.1"):
        check_server("Neo4j/5.25.1")
    for agent in ("Neo4j/5.26.0", "Neo4j/2025.01.0", "Neo4j/5.0-aura"):
        check_server(agent)
