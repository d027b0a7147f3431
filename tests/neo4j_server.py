"""A real Neo4j for the tests: in a container where a Docker engine answers, otherwise kbbuilder's own."""

import secrets
from contextlib import closing, contextmanager

import docker
from requests import RequestException

from kbbuilder.config import ServerSettings
from kbbuilder.server import Address, LocalServer

IMAGE = "neo4j:5.26-community"


def running_neo4j(tmp_folder):
    """A context manager that gives the Address of an empty server."""
    return _in_container() if _docker_answers() else _local(tmp_folder)


def _docker_answers():
    try:
        with closing(docker.from_env(timeout=5)) as engine:
            return engine.ping()
    except (docker.errors.DockerException, RequestException):
        return False


@contextmanager
def _in_container():
    from testcontainers.community.neo4j import Neo4jContainer

    password = secrets.token_hex(16)
    container = Neo4jContainer(IMAGE, username="neo4j", password=password).with_exposed_ports(7474)
    container.with_env("NEO4J_dbms_usage__report_enabled", "false")
    container.with_env("NEO4J_PLUGINS", '["apoc"]')
    container.with_env("NEO4J_db_lock_acquisition_timeout", "10m")
    with container:
        http = f"http://{container.get_container_host_ip()}:{container.get_exposed_port(7474)}"
        yield Address(container.get_connection_url(), "neo4j", password, http)


@contextmanager
def _local(tmp_folder):
    server = LocalServer(tmp_folder / "neo4j", ServerSettings())
    try:
        server.acquire()
        yield server.wait()
    finally:
        server.release()
