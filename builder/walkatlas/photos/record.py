"""The photos page's record. It holds counts and statistics, and no picture that the author did not name."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from walkatlas import records
from walkatlas.analysis.summaries import PERCENTILES
from walkatlas.attributes import fold
from walkatlas.bundle.storage import Store, write_record, write_sheet
from walkatlas.directions.svm import held_out
from walkatlas.photos.album import Photo
from walkatlas.photos.inversion.base import Inversion
from walkatlas.photos.metadata import Separation, is_chance
from walkatlas.photos.steps import Inverted, InvertedPhotos, Photos
from walkatlas.render.measures import thumbnails
from walkatlas.render.sprites import Layout
from walkatlas.scorers.hub import public_name


def write_photos(store: Store, results: InvertedPhotos | None, names: Sequence[str], layout: Layout) -> records.Parts:
    """`names` are those of all the study's directions."""
    if results is None:
        return {}
    photos, curation, settings = results.photos, results.photos.curation, results.photos.settings
    by_inversion = zip(photos.inversions, results.inverted, strict=True)
    record: records.Photos = {
        "synthetic": settings.synthetic,
        "walked": settings.walk,
        "features": settings.model and public_name(settings.model),
        "counts": _counts(photos, results.curated.kept),
        "curation": None,
        "baseline": float(np.median(results.inverted[0].errors[:, 2])),
        "inversions": [_inversion(each, photos, inverted) for each, inverted in by_inversion],
        "dimensions": [
            _dimension(each, names.index(name), fold(name) in map(fold, settings.orthogonal))
            for name, each in results.separations.items()
        ],
        "shown": _shown(store, results, layout),
    }
    if curation:
        accuracy = results.curated.accuracy
        record["curation"] = {"keep": len(curation.keep), "drop": len(curation.drop), "accuracy": accuracy}
    return {"photos": write_record(store, record)}


def _counts(photos: Photos, kept: Sequence[Photo]) -> records.PhotoCounts:
    album, joined = photos.album, photos.joined
    matched = [photo for photo in kept if joined and photo in joined.rows]
    return {
        "read": len(album.photos),
        "unreadable": album.unreadable,
        "copies": album.copies,
        "kept": len(kept),
        "matched": len(matched) if joined else None,
        "areas": len(np.unique(joined.groups(matched))) if joined and joined.areas else None,
        "unmatched_rows": joined.unmatched_rows if joined else 0,
        "duplicate_rows": joined.duplicate_rows if joined else 0,
    }


def _inversion(inversion: Inversion, photos: Photos, inverted: Inverted) -> records.InversionEntry:
    loss, pixels, _ = np.percentile(inverted.errors, PERCENTILES, axis=0).T.tolist()
    return {
        "name": inversion.name,
        "method": inversion.method,
        "origin": inversion.origin(photos.inverter),
        "loss": loss,
        "pixels": pixels,
        "outliers": len(inverted.outliers),
    }


def _dimension(separation: Separation, direction: int, orthogonal: bool) -> records.Dimension:
    """Its rows of the paper's Table 1, with the counts behind them."""
    holdout = separation.holdout
    return {
        "direction": direction,
        "orthogonal": orthogonal,
        "column": separation.entry.column_name,
        "inversion": separation.chosen,
        "high": int(holdout.labels.sum()),
        "low": int((1 - holdout.labels).sum()),
        "blanks": separation.blanks,
        "held_out": int(holdout.test.sum()),
        "held_out_areas": len(np.unique(holdout.areas[holdout.test])),
        "too_few": holdout.too_few,
        "flipped": separation.entry.flip,
        "results": [
            {**held_out(each), "p": float(each["p"]), "chance": is_chance(each)} for each in separation.results
        ],
    }


def _shown(store: Store, results: InvertedPhotos, layout: Layout) -> records.ShownPhotos | None:
    """Laid out like walks: each photo is followed by its reconstructions."""
    kept, inverter = results.curated.kept, results.photos.inverter
    rows = {photo.digest: at for at, photo in enumerate(kept)}
    chosen = sorted({rows[photo.digest] for photo in results.photos.shown if photo.digest in rows})
    if not chosen:
        return None
    size = (layout.height, layout.width)
    # Made anew from pixels, so nothing else in the file, such as its EXIF data, can come along.
    originals = inverter.framing.images([kept[at] for at in chosen], inverter.device)
    columns = [thumbnails(*size).take(originals, originals).cpu().numpy()]
    columns += [inverter.pictures("Reconstructions", each.codes[np.array(chosen)], size) for each in results.inverted]
    layout = replace(layout, walks=len(chosen), steps=tuple(range(len(columns))))
    sheets = [write_sheet(store, sheet) for sheet in layout.encode(np.stack(columns, axis=1))]
    losses = np.stack([each.errors[chosen, 0] for each in results.inverted], axis=1)
    return {"pictures": layout.record(sheets), "loss": losses.tolist()}
