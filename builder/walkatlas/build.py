"""The build: config → codes → directions → rendered and scored walks → bundle → site."""

import os
from collections.abc import Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from walkatlas.errors import file_errors

PathLike = str | os.PathLike[str]


def build(
    dir: PathLike | Mapping[str, Any] = ".",
    out: PathLike | None = None,
    *,
    cache: PathLike | None = None,
    device: str | None = None,
    batch: int | None = None,
    dry_run: bool = False,
    quiet: bool = False,
) -> Path:
    """Builds the study in `dir`, and returns the site's folder: `out`, by default `dir/public`.

    In place of a folder, `dir` may be a config as a dictionary, whose `python` keys may hold live modules and
    functions. `batch` is the number of frames rendered at once. With `dry_run`, the study is checked and its
    frames, time and size are estimated, and no site is written.
    """
    # Imported here, so that `import walkatlas` never waits for torch.
    from walkatlas.cache import Cache
    from walkatlas.config.reading import NAME
    from walkatlas.devices import choose_device, exact_arithmetic, process_rank
    from walkatlas.pipeline.allowance import Allowance
    from walkatlas.pipeline.estimate import estimate, frame_cost
    from walkatlas.pipeline.repository import ignore_private_inputs, is_published
    from walkatlas.pipeline.studies import Loader, names_in, read_configs
    from walkatlas.pipeline.writing import write_study
    from walkatlas.progress import Reporter
    from walkatlas.publish.contents import read_contents
    from walkatlas.publish.manifest import DEFAULT_FOLDER, PAGE
    from walkatlas.publish.output import Output, check_output
    from walkatlas.publish.ownership import Owner, check_site_owner, generator_name, note_owner
    from walkatlas.publish.pages import publish
    from walkatlas.publish.sizes import size_report
    from walkatlas.render.spaces import Space
    from walkatlas.study.study import Study

    folder, configs = read_configs(dir)
    site = folder / DEFAULT_FOLDER if out is None else Path(out)
    first, source = configs[""], folder.resolve() if isinstance(dir, Mapping) else folder.resolve() / NAME
    contents = read_contents(first.site, names_in(configs))
    owner = Owner(str(source), first.title, generator_name(dict(first.generator)), first.direction_names)
    # Under torchrun every process renders, and the first also writes the site.
    leads = process_rank()[0] == 0
    if leads:
        with file_errors():
            check_output(site)
            check_site_owner(site, owner)
            if is_published(folder):
                ignore_private_inputs(folder, site)
    reporter = Reporter(quiet or not leads)
    with file_errors(), exact_arithmetic(), ExitStack() as stack:
        output = stack.enter_context(Output(site)) if leads and not dry_run else None
        if output:
            output.check_pages(contents.pages)
        loader, allowance = Loader(Cache(cache), reporter, choose_device(device), batch), Allowance(len(configs))
        if dry_run or len(configs) > 1:
            # Every study is checked before any is rendered, with one study's models in memory at a time.
            for key, config in configs.items():
                with loader.open(config) as (study, spaces):
                    if dry_run:
                        print(f"{config.title}\n" * (len(configs) > 1), end="")
                        print(estimate(study, config, spaces, frame_cost(study)))
                    allowance.count(key, study, config, spaces)
        if dry_run:
            return site

        def write(key: str, study: Study, spaces: list[Space]) -> str:
            allowance.count(key, study, configs[key], spaces)
            return write_study(output, study, configs[key], spaces)

        indexes = {key: loader.run(config, partial(write, key)) for key, config in configs.items()}
        if output:
            note_owner(site, indexes[""], owner)
            publish(output, contents.write(output, indexes))
            reporter.say(size_report(site, output.files))
    reporter.say(f"Open {(site / PAGE).resolve()}")
    return site
