"""From a checked study to its records."""

from walkatlas import create
from walkatlas.config.sections import Config
from walkatlas.pipeline.baseline import walk_baselines
from walkatlas.pipeline.describe import begin_bundle
from walkatlas.pipeline.photos import publish_photos
from walkatlas.pipeline.prepare import prepare
from walkatlas.pipeline.provenance import provenance
from walkatlas.pipeline.walking import chunks_of, walk
from walkatlas.publish.output import Output
from walkatlas.publish.records import write_record
from walkatlas.render.spaces import Space
from walkatlas.study.study import Study


def write_study(output: Output | None, study: Study, config: Config, spaces: list[Space]) -> str:
    """Returns the name of its index. A process with no output only helps to render, and returns no name."""
    directions = prepare(study, config, spaces)
    if study.renderer.ranks > 1:
        for direction in directions:
            study.renderer.help(direction.name, chunks_of(study, direction))
    baseline, yardsticks = walk_baselines(study, config.baseline, directions)
    if output is None:
        return ""
    bundle = begin_bundle(output, config, study)
    for direction, yardstick in zip(directions, yardsticks, strict=True):
        bundle.add(walk(study, direction, yardstick, lambda sheet: output.add("sprites", sheet, ".webp")))
    bundle.about |= create.publish(output, study, config, directions)
    bundle.about |= publish_photos(output, study, config.dimensions, directions)
    bundle.about["provenance"] = write_record(output, provenance(study, config))
    return bundle.write_index(baseline)
