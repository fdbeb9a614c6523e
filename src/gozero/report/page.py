"""Self-contained HTML pages.

A page's template extends templates/base.html. Values are escaped, `tojson` embeds data safely in
a script element, and `asset(name)` inlines a file of static/.
"""

from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from gozero import __version__
from gozero.files import write_text

_HERE = Path(__file__).parent


def _asset(name: str) -> Markup:
    return Markup((_HERE / "static" / name).read_text(encoding="utf-8"))


def render_page(template: str, /, **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(asset=_asset, version=__version__)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return environment.get_template(template).render(values)


def write_page(path: Path, template: str, /, **values: Any) -> None:
    write_text(path, render_page(template, **values))
