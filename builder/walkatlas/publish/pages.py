"""The page and the viewer's files."""

from importlib import metadata, resources

import jinja2

from walkatlas.publish.output import Output
from walkatlas.publish.records import read_record


def render_page(output: Output, title: str, description: str, index: str) -> str:
    """Adds the viewer to the site, and returns the text of `index.html`."""
    viewer = resources.files("walkatlas.static") / "dist"
    scripts = {
        file.name.removesuffix(".js"): output.add("assets", file.read_bytes(), ".js")
        for file in sorted(viewer.iterdir(), key=lambda file: file.name)
        if file.name.endswith(".js")
    }
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("walkatlas.templates", ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    return templates.get_template("index.html").render(
        title=title,
        description=description,
        script=scripts.pop("viewer"),
        parts=scripts,
        # Only a site that runs its generator in the page may compile code there.
        live=bool(read_record(output.folder, output.files, index).get("live")),
        style=output.add("assets", (viewer / "viewer.css").read_bytes(), ".css"),
        index=index,
        version=metadata.version("walkatlas"),
    )
