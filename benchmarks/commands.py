"""Times the commands on a study: cold, rebuilt, with one thing changed, and with ten times the walks.

    python benchmarks/commands.py [STUDY] [--larger]

STUDY defaults to the bundled example. It is copied, and built with an empty cache. Run one build beforehand, so
that UMAP and the CPU kernels have been compiled.
"""

import re
import shutil
import tempfile
from pathlib import Path

import click
from timing import WALKATLAS, cost


@click.command(help=__doc__)
@click.argument("study", type=click.Path(exists=True, path_type=Path), default=Path(__file__).parents[1] / "site")
@click.option("--larger", is_flag=True, help="Also build cold with ten times the walks.")
def main(study: Path, larger: bool) -> None:
    def report(work: str, *arguments: object, repeats: int = 1) -> None:
        seconds, megabytes = sorted(cost(*WALKATLAS, *arguments) for _ in range(repeats))[repeats // 2]
        click.echo(f"| {work} | {seconds:.2f} | {megabytes:,.0f} |")

    with tempfile.TemporaryDirectory() as temporary:
        root, text = Path(temporary), (study / "walkatlas.toml").read_text("utf-8")
        copy = shutil.copytree(
            study, root / "study", ignore=shutil.ignore_patterns("public"), copy_function=shutil.copyfile
        )
        copy.chmod(0o700)

        def build(work: str, config: str, cache: str = "cache", repeats: int = 1) -> None:
            (copy / "walkatlas.toml").write_text(config, "utf-8")
            report(work, "build", copy, "--cache", root / cache, repeats=repeats)

        click.echo("| Work | Seconds | Peak MB |\n|---|---|---|")
        report("`--help`", "--help", repeats=5)
        build("Cold build", text)
        build("Rebuild, nothing changed", text, repeats=3)
        build("Rebuild, title changed", re.sub(r'(?m)^title = "', r"\g<0>New ", text))
        build("One direction added", text + '\n[[directions]]\nname = "Added"\nmethod = "random"\n')
        report("`export`", "export", copy / "public", "--out", root / "tables")
        if larger:
            build("Cold build, 10× the walks", re.sub(r"(?m)^count = \d+", r"\g<0>0", text), "other cache")


if __name__ == "__main__":
    main()
