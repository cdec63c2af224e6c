"""The photos page's record. It holds counts and statistics, and no picture that the author did not name."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from walkatlas.analysis.summaries import PERCENTILES
from walkatlas.attributes import fold
from walkatlas.directions.metadata import Metadata
from walkatlas.directions.resolve import Direction
from walkatlas.publish.output import Output
from walkatlas.publish.records import Record, write_record
from walkatlas.render.measures import thumbnails
from walkatlas.scorers.hub import public_name
from walkatlas.study.photos import Inverted, Photos
from walkatlas.study.study import Study


def publish_photos(
    output: Output, study: Study, dimensions: Sequence[Metadata], directions: Sequence[Direction]
) -> Record:
    """Writes the record, and returns its key in the bundle's index."""
    if (photos := study.photos) is None:
        return {}
    settings, places = photos.settings, {direction.name: at for at, direction in enumerate(directions)}
    record = {
        "synthetic": settings.synthetic,
        "walked": settings.walk,
        "features": settings.model and public_name(settings.model),
        "counts": _counts(photos),
        "curation": photos.curation
        and {"keep": len(photos.curation.keep), "drop": len(photos.curation.drop), "accuracy": photos.curated.accuracy},
        "baseline": float(np.median(photos.inverted[0].errors[:, 2])),
        "inversions": [
            {"name": each.name, "method": each.method, "origin": each.origin(photos.bench)} | _errors(inverted)
            for each, inverted in zip(photos.inversions, photos.inverted, strict=True)
        ],
        "dimensions": [
            {"direction": places[each.name], "orthogonal": fold(each.name) in map(fold, settings.orthogonal)}
            | each.record(study)
            for each in dimensions
        ],
        "shown": _shown(output, study, photos),
    }
    return {"photos": write_record(output, record)}


def _counts(photos: Photos) -> Record:
    album, joined = photos.album, photos.joined
    matched = [photo for photo in photos.kept if joined and photo in joined.rows]
    return {
        "read": len(album.photos),
        "unreadable": album.unreadable,
        "copies": album.copies,
        "kept": len(photos.kept),
        "matched": len(matched) if joined else None,
        "areas": len(np.unique(joined.groups(matched))) if joined and joined.areas else None,
        "unmatched_rows": joined.unmatched_rows if joined else 0,
        "duplicate_rows": joined.duplicate_rows if joined else 0,
    }


def _errors(inverted: Inverted) -> Record:
    loss, pixels, _ = np.percentile(inverted.errors, PERCENTILES, axis=0).T.tolist()
    return {"loss": loss, "pixels": pixels, "outliers": len(inverted.outliers)}


def _shown(output: Output, study: Study, photos: Photos) -> Record | None:
    """Laid out like walks: each photo is followed by its reconstructions."""
    rows = {photo.digest: at for at, photo in enumerate(photos.kept)}
    chosen = sorted({rows[photo.digest] for photo in photos.shown if photo.digest in rows})
    if not chosen:
        return None
    bench, size = photos.bench, (study.layout.height, study.layout.width)
    # Made anew from pixels, so nothing else in the file, such as its EXIF data, can come along.
    originals = bench.framing.images([photos.kept[at] for at in chosen], bench.device)
    columns = [thumbnails(*size).take(originals, originals).cpu().numpy()]
    columns += [
        bench.pictures("Reconstructions", inverted.codes[np.array(chosen)], size) for inverted in photos.inverted
    ]
    layout = replace(study.layout, walks=len(chosen), steps=tuple(range(len(columns))))
    sheets = [output.add("sprites", sheet, ".webp") for sheet in layout.encode(np.stack(columns, axis=1))]
    losses = np.stack([inverted.errors[chosen, 0] for inverted in photos.inverted], axis=1)
    return {"pictures": layout.record(sheets), "loss": losses.tolist()}
