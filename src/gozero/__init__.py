"""Zero-shot protein function prediction with EL embeddings of the Gene Ontology."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gozero.prediction.api import predict

__version__ = "0.1.0"
__all__ = ["predict"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the command's help and the Snakefile stay quick.
    if name == "predict":
        from gozero.prediction.api import predict

        return predict
    raise AttributeError(f"module 'gozero' has no attribute '{name}'")
