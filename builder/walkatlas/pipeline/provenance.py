"""What a site records of how it was made. It holds no time, so an identical build gives identical bytes."""

import hashlib

import torch
from torch import nn

from walkatlas.checkpoints.download import is_remote
from walkatlas.checkpoints.sources import downloaded
from walkatlas.config.sections import Config
from walkatlas.devices import device_name
from walkatlas.pipeline.redaction import Redactor, public_fields
from walkatlas.publish.records import Record
from walkatlas.publish.versions import versions
from walkatlas.schema import RESERVED_SEEDS
from walkatlas.study.study import Study
from walkatlas.values import tensor_bytes


def _weights(study: Study, key: str, network: nn.Module) -> str:
    """The SHA-256 of the network's tensors in the order of their names. `key` is its identity in the cache."""

    def compute() -> Record:
        state = hashlib.sha256()
        for _, value in sorted(network.state_dict().items()):
            if isinstance(value, torch.Tensor):
                state.update(tensor_bytes(value).data)
        return {"sha256": state.hexdigest()}

    return study.cache.remember_record(("weights", key), compute)["sha256"]


def _seeds(study: Study) -> Record:
    def span(ids: list[int]) -> Record:
        return {"count": len(ids), "first": min(ids), "last": max(ids)}

    population = span(study.population.codes.ids.tolist()) | {"first": RESERVED_SEEDS}
    return {"walks": span(study.starts.codes.ids.tolist()) if study.given is None else None, "population": population}


def provenance(study: Study, config: Config) -> Record:
    redactor, source = Redactor(), config.generator.checkpoint
    settled = {
        "walks": study.walks,
        "generator": config.generator.model_copy(update={"truncation": study.model.truncation}),
    }
    # The [site] section shapes the pages and none of the results.
    sections = {key: settled.get(key, value) for key, value in public_fields(config).items() if key != "site"}
    resolved = redactor.plain(sections, "")
    if source and is_remote(source):
        used = downloaded(source, study.cache, config.generator.sha256)
        redactor.note_hashes("generator.checkpoint", [used.sha256], resolved["generator"]["checkpoint"])
    if study.photos:
        album = study.photos.album.photos
        redactor.note_hashes("photos.folder", [photo.digest for photo in album], f"({len(album):,} photos)")
    networks: list[tuple[str, str, str, nn.Module]] = [
        ("generator", study.model.generator.architecture, study.renderer.key, study.model.generator),
        *(("scorer", each.name, each.measure.key, each.scorer.network) for each in study.panel.members),
    ]
    return {
        "config": resolved,
        "seeds": _seeds(study),
        "models": [
            {"role": role, "name": name, "sha256": _weights(study, key, network)}
            for role, name, key, network in networks
            if network.state_dict()
        ],
        "inputs": redactor.inputs,
        "versions": versions("torch", "transformers"),
        "device": device_name(study.model.device),
    }
