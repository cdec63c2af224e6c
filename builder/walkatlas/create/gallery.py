"""Codes that a reader chooses among, with their own pictures."""

from dataclasses import replace

import numpy as np

from walkatlas.publish.output import Output
from walkatlas.publish.records import Record, write_column
from walkatlas.render.chunks import WALKS
from walkatlas.render.codes import Codes
from walkatlas.render.edits import Edit
from walkatlas.render.measures import sprites
from walkatlas.render.sprites import Layout
from walkatlas.study.study import Study


def write_pictures(
    output: Output, study: Study, label: str, codes: Codes, layout: Layout, edit: Edit | None = None
) -> Record:
    """Renders the codes' own images or, with an edit, its frames, and returns their sprite layout."""
    measure, t = sprites(layout), None if edit is None else np.array(layout.steps)
    # An edit may have hundreds of frames a code, so a chunk is then only one sheet.
    chunks = study.renderer.chunks(codes, [measure], edit, t, WALKS if edit is None else layout.walks_per_sheet)
    sheets = [
        output.add("sprites", sheet.tobytes(), ".webp")
        for products in study.renderer.stream(label, chunks)
        for sheet in products[measure.product].values()
    ]
    return layout.record(sheets)


def gallery_record(output: Output, study: Study, label: str, codes: Codes, walked: int, live: bool) -> Record:
    """The first `walked` of the codes are walked ones. Only a page that can run them gets their latents."""
    latents = None
    if live:
        space = study.model.space("w" if codes.in_w else "z")
        latents = {"space": space.name, "points": write_column(output, study.locate(space, codes))}
    return {
        "ids": codes.ids.tolist(),
        "walked": walked,
        "labels": None if codes.labels is None else codes.labels.tolist(),
        "classes": list(study.sampler.class_names),
        "pictures": write_pictures(output, study, label, codes, replace(study.layout, walks=len(codes), steps=(0,))),
        "latents": latents,
    }
