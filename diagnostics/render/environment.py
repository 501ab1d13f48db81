"""The Jinja environment for Markdown templates."""

import functools
import operator
from pathlib import Path

import jinja2

import templates
from diagnostics.quoting import code, fence
from diagnostics.render.prose import prose


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(templates.__file__).parent),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(prose=prose, code=code, fence=fence)
    environment.tests["contains"] = operator.contains
    return environment


def template(name: str) -> jinja2.Template:
    return _environment().get_template(name)
