"""Rendering of the Jinja HTML templates."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined


def render_template(template_name: str, **values: object) -> str:
    """Return the template `template_name` rendered with `values`, which are HTML-escaped."""
    return _get_environment().get_template(template_name).render(values)


@cache
def _get_environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("recon_srl.lexicon.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["format_thousands"] = "{:,}".format
    return environment
