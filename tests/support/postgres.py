"""Empty databases on the PostgreSQL server that TEST_POSTGRES_URL names (see .ci/postgres)."""

import os
import secrets
from contextlib import contextmanager

import psycopg
import pytest
import sqlalchemy as sa

SERVER_URL = os.environ.get("TEST_POSTGRES_URL")

needs_postgres = pytest.mark.skipif(
    not SERVER_URL, reason="TEST_POSTGRES_URL is not set: put `.ci/postgres` before the command"
)
DATABASES = ["sqlite", pytest.param("postgres", marks=needs_postgres)]


def _administer(*statements):
    with psycopg.connect(SERVER_URL, autocommit=True) as connection:
        for statement in statements:
            connection.execute(statement)


@contextmanager
def database_url(kind):
    """The value for DATABASE_URL: None for "sqlite"."""
    if kind == "sqlite":
        yield None
        return
    name = f"triage_test_{secrets.token_hex(6)}"
    _administer(f"CREATE DATABASE {name}")
    try:
        yield sa.make_url(SERVER_URL).set(database=name).render_as_string(hide_password=False)
    finally:
        _administer(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def outage(url):
    """The database drops its connections and refuses new ones."""
    name = sa.make_url(url).database
    _administer(
        f"ALTER DATABASE {name} ALLOW_CONNECTIONS false",
        f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'",
    )
    try:
        yield
    finally:
        _administer(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
