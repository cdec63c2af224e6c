"""The build: config → codes → directions → rendered and scored walks → bundle → site."""

import os
from contextlib import ExitStack
from pathlib import Path

from walkatlas.errors import file_errors

PathLike = str | os.PathLike[str]


def build(
    dir: PathLike = ".",
    out: PathLike | None = None,
    *,
    cache: PathLike | None = None,
    device: str | None = None,
    batch: int | None = None,
    dry_run: bool = False,
    quiet: bool = False,
) -> Path:
    """Builds the study in `dir`, and returns the site's folder: `out`, by default `dir/public`.

    `batch` is the number of frames rendered at once. With `dry_run`, the study is checked and its frames,
    time and size are estimated, and no site is written.
    """
    # Imported here, so that `import walkatlas` never waits for torch.
    from walkatlas import create
    from walkatlas.cache import Cache
    from walkatlas.config import NAME, Config, load_config
    from walkatlas.devices import choose_device, exact_arithmetic, process_rank
    from walkatlas.directions.resolve import check_directions
    from walkatlas.photos.record import publish_photos
    from walkatlas.pipeline.baseline import walk_baseline
    from walkatlas.pipeline.describe import begin_bundle
    from walkatlas.pipeline.estimate import estimate
    from walkatlas.pipeline.loading import load_study
    from walkatlas.pipeline.prepare import prepare
    from walkatlas.pipeline.walking import chunks_of, walk
    from walkatlas.progress import Reporter
    from walkatlas.publish.output import PAGE, Output, check_output
    from walkatlas.usercode import UserCode

    folder = Path(dir).parent if Path(dir).name == NAME else Path(dir)
    site = folder / "public" if out is None else Path(out)
    config = load_config(folder, Config)
    # Under torchrun every process renders, and the first also writes the site.
    leads = process_rank()[0] == 0
    if leads:
        check_output(site)
    reporter = Reporter(quiet or not leads)
    with file_errors(), exact_arithmetic(), UserCode() as code, ExitStack() as stack:
        output = stack.enter_context(Output(site)) if leads and not dry_run else None
        study = load_study(config, code, Cache(cache), reporter, choose_device(device), batch)
        spaces = check_directions(study, config.directions)
        create.check(study, config, spaces)
        if dry_run:
            print(estimate(study, config, spaces))
            return site
        directions = prepare(study, config, spaces)
        if study.renderer.ranks > 1:
            for direction in directions:
                study.renderer.help(direction.name, chunks_of(study, direction))
        baseline = walk_baseline(study, config.baseline)
        if output:
            bundle = begin_bundle(output, config, study)
            for direction in directions:
                bundle.add(walk(study, direction, lambda sheet: output.add("sprites", sheet, ".webp")))
            bundle.about |= create.publish(output, study, config, directions)
            bundle.about |= publish_photos(output, study, directions)
            bundle.finish(baseline)
    reporter.say(f"Open {(site / PAGE).resolve()}")
    return site
