"""Tiny Hugging Face models with random weights, saved as folders."""

import string

import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

SMALL = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
VISION = SMALL | {"image_size": 16, "patch_size": 8}


def _tokenizer():
    pairs = (a + b for a in string.ascii_lowercase for b in string.ascii_lowercase)
    vocabulary = {token: at for at, token in enumerate(["<pad>", "<unk>", *string.ascii_lowercase, *pairs, "</s>"])}
    merges = [(token[0], token[1]) for token in vocabulary if len(token) == 2]
    tokenizer = Tokenizer(models.BPE(vocabulary, merges, unk_token="<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing(
        single="$A </s>", special_tokens=[("</s>", vocabulary["</s>"])]
    )
    return transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="<pad>", eos_token="</s>")


def save_matcher(folder, family):
    """`family` is "Siglip" or "CLIP"."""
    torch.manual_seed(0)
    tokenizer = _tokenizer()
    ids = {"eos_token_id": tokenizer.eos_token_id, "pad_token_id": 0, "bos_token_id": 1}
    text = SMALL | ids | {"vocab_size": len(tokenizer), "max_position_embeddings": 64}
    model = getattr(transformers, f"{family}Model")(
        getattr(transformers, f"{family}Config")(text_config=text, vision_config=VISION)
    )
    model.logit_scale.data.fill_(2.0)
    if family == "Siglip":
        model.logit_bias.data.fill_(-3.0)
        processor = transformers.SiglipImageProcessorPil(size={"height": 16, "width": 16})
    else:
        processor = transformers.CLIPImageProcessorPil(size={"shortest_edge": 16}, crop_size=16)
    for part in (model, tokenizer, processor):
        part.save_pretrained(folder)
    return folder


def save_classifier(folder, labels, head=True):
    torch.manual_seed(0)
    config = transformers.ViTConfig(**VISION, id2label=dict(enumerate(labels)), initializer_range=0.2)
    (transformers.ViTForImageClassification if head else transformers.ViTModel)(config).save_pretrained(folder)
    transformers.ViTImageProcessorPil(size={"height": 16, "width": 16}).save_pretrained(folder)
    return folder
