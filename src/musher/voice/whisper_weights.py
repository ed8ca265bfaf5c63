"""Fetches a Whisper as OpenAI publishes it, and stores it in the form that faster-whisper loads.

CTranslate2's own converter needs PyTorch, which is ten times the size of all else that voice needs.
"""

import json
import shutil
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from musher.base.downloads import fetched, models_folder

SIZES = ("tiny", "tiny.en", "base", "base.en", "small", "small.en", "medium", "medium.en")
_FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")


def whisper_folder(size: str, tell: Callable[[str], None]) -> Path:
    """It is fetched and converted on first use."""
    folder = models_folder() / f"whisper-{size}"
    if not folder.exists():
        tell(f"Fetching openai/whisper-{size}. This happens once.")
        files = fetched(f"openai/whisper-{size}", _FILES)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            unfinished = Path(scratch, "model")
            unfinished.mkdir()
            _convert(files, unfinished)
            with suppress(OSError):  # another process was quicker
                unfinished.rename(folder)
    return folder


def _convert(files: list[Path], folder: Path) -> None:
    from ctranslate2.specs import WhisperSpec
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

    config_file, generation_file, tokenizer_file, weights_file = files
    config = json.loads(config_file.read_bytes())
    generation = json.loads(generation_file.read_bytes())
    sizes = (config[f"{half}_{key}"] for half in ("encoder", "decoder") for key in ("layers", "attention_heads"))
    spec = WhisperSpec(*sizes)
    _Weights(load_file(weights_file)).fill(spec)
    tokenizer = Tokenizer.from_file(str(tokenizer_file))
    spec.register_vocabulary([tokenizer.id_to_token(each) or f"<|{each}|>" for each in range(config["vocab_size"])])
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))
    shutil.copy(tokenizer_file, folder)


class _Weights:
    """The published tensors, by name."""

    def __init__(self, tensors: Mapping[str, Any]) -> None:
        self._tensors = {name.removeprefix("model."): tensor.astype(np.float32) for name, tensor in tensors.items()}

    def fill(self, spec: Any) -> None:
        """Gives each part of the specification its tensors."""
        self._linear(spec.encoder.conv1, "encoder.conv1")
        self._linear(spec.encoder.conv2, "encoder.conv2")
        spec.decoder.embeddings.weight = spec.decoder.projection.weight = self._tensors["decoder.embed_tokens.weight"]
        for name, half in (("encoder", spec.encoder), ("decoder", spec.decoder)):
            half.position_encodings.encodings = self._tensors[f"{name}.embed_positions.weight"]
            self._norm(half.layer_norm, f"{name}.layer_norm")
            for index, layer in enumerate(half.layer):
                at = f"{name}.layers.{index}"
                self._attention(layer.self_attention, f"{at}.self_attn", ("q", "k", "v"), ("out",))
                if name == "decoder":
                    self._attention(layer.attention, f"{at}.encoder_attn", ("q",), ("k", "v"), ("out",))
                self._linear(layer.ffn.linear_0, f"{at}.fc1")
                self._linear(layer.ffn.linear_1, f"{at}.fc2")
                self._norm(layer.ffn.layer_norm, f"{at}.final_layer_norm")

    def _attention(self, part: Any, name: str, *groups: tuple[str, ...]) -> None:
        """The projections of a group become one layer."""
        for linear, group in zip(part.linear, groups, strict=True):
            self._linear(linear, *(f"{name}.{each}_proj" for each in group))
        self._norm(part.layer_norm, f"{name}_layer_norm")

    def _linear(self, part: Any, *names: str) -> None:
        weights = [self._tensors[f"{name}.weight"] for name in names]
        no_bias = np.zeros(len(weights[0]), np.float32)
        part.weight = np.concatenate(weights)
        part.bias = np.concatenate([self._tensors.get(f"{name}.bias", no_bias) for name in names])

    def _norm(self, part: Any, name: str) -> None:
        part.gamma = self._tensors[f"{name}.weight"]
        part.beta = self._tensors[f"{name}.bias"]
