"""The page and the viewer's files."""

from importlib import metadata, resources

import jinja2

from walkatlas.publish.output import Output


def render_page(output: Output, title: str, description: str, index: str) -> str:
    """Adds the viewer to the site, and returns the text of `index.html`."""
    viewer = resources.files("walkatlas.static") / "dist"
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("walkatlas.templates", ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    return templates.get_template("index.html").render(
        title=title,
        description=description,
        script=output.add("assets", (viewer / "viewer.js").read_bytes(), ".js"),
        style=output.add("assets", (viewer / "viewer.css").read_bytes(), ".css"),
        index=index,
        version=metadata.version("walkatlas"),
    )
