"""The commands. Each is a thin wrapper, and imports its work only when run."""

import atexit
import gc
import io
import sys
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import click

from walkatlas.errors import WalkatlasError, WalkatlasWarning, file_errors

PATH = click.Path(path_type=Path)
EXAMPLES = ("landscapes", "ffhq", "scenes", "places", "photos")

cache_option = click.option(
    "--cache", type=PATH, help="The cache folder. Default: WALKATLAS_CACHE, or your user cache."
)
device_option = click.option("--device", help="cpu, cuda, cuda:1, mps… Default: CUDA when there is one.")


def _skip_collection() -> None:
    # Triton, which some of torch imports, lists every object of its own that outlives the interpreter.
    if "triton" not in sys.modules:
        gc.freeze()


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        # Importing torch makes very many objects. Searching them for cycles, as they are made and again at exit,
        # would take a sixth of a rebuild's time.
        ctx.call_on_close(partial(gc.set_threshold, *gc.get_threshold()))
        gc.set_threshold(50_000)
        atexit.register(_skip_collection)
        if isinstance(sys.stdout, io.TextIOWrapper):
            # As standard error does already: a pipe on Windows cannot hold every name.
            sys.stdout.reconfigure(errors="backslashreplace")
        usual = warnings.showwarning

        def show(message: Warning | str, category: type[Warning], *rest: Any) -> None:
            if issubclass(category, WalkatlasWarning):
                click.secho(f"Warning: {message}", err=True, fg="yellow")
            else:
                usual(message, category, *rest)

        try:
            with warnings.catch_warnings(), file_errors():
                warnings.showwarning = show  # type: ignore[assignment]
                return super().invoke(ctx)
        except WalkatlasError as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="walkatlas")
def main() -> None:
    """Turn an image generator and its latent directions into a site that shows what each direction does.

    \b
    To see an example:
      walkatlas init study
      walkatlas build study --open
    """


@main.command()
@click.argument("dir", type=PATH)
@click.option(
    "--example",
    type=click.Choice(EXAMPLES, case_sensitive=False),
    default=EXAMPLES[0],
    show_default=True,
    help="landscapes and photos come with their models; the others name a published model to download.",
)
@click.option("--pages", is_flag=True, help="Add a workflow that publishes to GitHub Pages, also to an existing study.")
def init(dir: Path, example: str, pages: bool) -> None:
    """Start a study in DIR, with a commented walkatlas.toml."""
    from walkatlas.commands.init import init

    click.echo(init(dir, example, pages))


@main.command()
@click.argument("dir", type=PATH, default=".")
@click.option("--out", type=PATH, help="The site's folder. Default: DIR/public.")
@cache_option
@device_option
@click.option("--batch", type=click.IntRange(min=1), help="Frames rendered at once. Default: chosen for the device.")
@click.option("--dry-run", is_flag=True, help="Check the study and estimate frames, time and size; write no site.")
@click.option("--open", "show", is_flag=True, help="Open the site in a browser.")
def build(dir: Path, out: Path | None, show: bool, **options: Any) -> None:
    """Build the study whose walkatlas.toml is in DIR."""
    import webbrowser

    from walkatlas.build import build

    try:
        site = build(dir, out, **options)
    except KeyboardInterrupt:
        raise click.ClickException("Stopped. What was rendered is cached: build again to go on.") from None
    if show and not options["dry_run"]:
        webbrowser.open((site / "index.html").resolve().as_uri())


@main.command()
@click.argument("file")
@click.option("--sheet", type=PATH, help="Write a contact sheet of numbered seeds to this .png, .jpg or .webp file.")
@click.option("--seeds", default="0-47", show_default=True, help="The sheet's seeds, such as 0-47 or 3,8,100-110.")
@click.option("--class", "classes", multiple=True, help="The sheet's class, as in walks.classes. May be repeated.")
@click.option("--truncation", type=click.FloatRange(0, 2, min_open=True), help="Default: as in a build.")
@click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="KEY=VALUE",
    help="What a checkpoint does not record, as under [generator]: mapping_lr=0.02. May be repeated.",
)
@cache_option
@device_option
def inspect(file: str, **options: Any) -> None:
    """Say what FILE is: a checkpoint (a path or URL), a file of directions or latents, or a study's folder.

    \b
    To choose seeds for vector arithmetic:
      walkatlas inspect ffhq.pkl --sheet seeds.png --seeds 0-99
    """
    from walkatlas.commands.inspect import inspect

    click.echo(inspect(file, **options))


@main.command()
@click.argument("site", type=PATH)
@click.option("--out", type=PATH, required=True, help="The folder for the CSV files.")
@click.option("--study", help="The title of one of the site's studies. Default: the first.")
def export(site: Path, out: Path, study: str | None) -> None:
    """Write the numbers of the built SITE as CSV files."""
    from walkatlas.bundle.reader import open_site
    from walkatlas.commands.export import export

    for path in export(open_site(site, study), out):
        click.echo(path)


@main.command()
@click.argument("dir", type=PATH)
@click.argument("link")
@click.option("--out", type=PATH, required=True, help="A .png, .jpg or .pdf for a still, or a .webp for an animation.")
@click.option("--labels", is_flag=True, help="Write the steps and the names of the rows round the frames.")
@cache_option
@device_option
def figure(dir: Path, link: str, out: Path, **options: Any) -> None:
    """Render the walks of the view at LINK, from the study in DIR, at the generator's full resolution.

    \b
    The site's Share button gives the command for the view on screen:
      walkatlas figure . "index.html#direction=Snow&walk=3&pins=8,9" --out snow.png
    """
    from walkatlas.commands.figure import write_figure

    click.echo(write_figure(dir, link, out, **options))


@main.command()
@click.argument("site", type=PATH)
def verify(site: Path) -> None:
    """Check every file of the built SITE against its manifest."""
    from walkatlas.commands.verify import verify

    click.echo(verify(site))


@main.command()
@click.argument("site", type=PATH)
def upgrade(site: Path) -> None:
    """Give the built SITE the current viewer. Needs neither its study nor its models."""
    from walkatlas.commands.upgrade import upgrade

    click.echo(f"{upgrade(site)} has the current viewer.")


@main.command()
@click.argument("site", type=PATH)
@click.option("--out", type=PATH, required=True, help="A .zip to deposit, or an .html that holds a small site whole.")
def archive(site: Path, out: Path) -> None:
    """Pack the built SITE into one file."""
    from walkatlas.commands.archive import archive

    click.echo(archive(site, out))


@main.group()
def cache() -> None:
    """Show or prune the cache of rendered results and downloads."""


@cache.command()
@cache_option
def show(cache: Path | None) -> None:
    """Say where the cache is and what it holds."""
    from walkatlas.caching.store import Cache
    from walkatlas.commands.cache import show

    click.echo(show(Cache(cache)))


@cache.command()
@cache_option
@click.option(
    "--days",
    type=click.FloatRange(min=0),
    default=30,
    show_default=True,
    help="Delete results unused for this long; 0 deletes all.",
)
@click.option("--gigabytes", type=click.FloatRange(min=0), help="Then delete the least recently used beyond this size.")
@click.option("--downloads", is_flag=True, help="Delete downloaded checkpoints too.")
def prune(cache: Path | None, **options: Any) -> None:
    """Delete old results. Built sites do not need them, and a build remakes what it lacks."""
    from walkatlas.caching.store import Cache
    from walkatlas.commands.cache import prune

    click.echo(prune(Cache(cache), **options))
