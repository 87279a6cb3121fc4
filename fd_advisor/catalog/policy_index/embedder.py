"""Text as vectors, from an ONNX model that runs in this process."""

import threading
import warnings
from collections.abc import Sequence
from pathlib import Path

from fastembed import TextEmbedding
from fastembed.common.model_description import ModelSource, PoolingType

from fd_advisor.catalog.policy_index import DEFAULT_MODEL, Vector

_REGISTRY_LOCK = threading.Lock()


class Embedder:
    """Downloads the model into `cache_dir` unless it is there."""

    def __init__(self, model: str, cache_dir: Path, *, may_download: bool = True) -> None:
        _register_mini_lm()
        # fastembed turns the hub's progress bars on after each look at its cache, and the hub
        # warns if the environment has them off. They stay off, as was asked.
        warnings.filterwarnings("ignore", "Cannot enable progress bars", UserWarning)
        self.name = model
        # One thread, so that indexing never starves the comparisons beside it.
        self._model = TextEmbedding(
            model,
            cache_dir=str(cache_dir),
            threads=1,
            cuda=False,
            local_files_only=not may_download,
        )
        self.size = self._model.embedding_size

    def passages(self, texts: Sequence[str]) -> list[Vector]:
        return [vector.tolist() for vector in self._model.passage_embed(texts)]

    def questions(self, texts: Sequence[str]) -> list[Vector]:
        return [vector.tolist() for vector in self._model.query_embed(texts)]


def _register_mini_lm() -> None:
    with _REGISTRY_LOCK:
        if all(known["model"] != DEFAULT_MODEL for known in TextEmbedding.list_supported_models()):
            TextEmbedding.add_custom_model(
                DEFAULT_MODEL,
                pooling=PoolingType.MEAN,
                normalization=True,
                sources=ModelSource(hf=DEFAULT_MODEL),
                dim=384,
                model_file="onnx/model.onnx",
            )
