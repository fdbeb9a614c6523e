"""The settings of one network. config/config.yaml explains them and holds their values."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    terms: str
    names: bool
    inputs: list[str]
    width: int
    term_width: int
    dropout: float
    conditional: str | None
    members: int
    join: str
    epochs: int
    patience: int
    batch_size: int
    learning_rate: float
    rate_drops: list[int]
    weight_decay: float
    other_aspects: float
    axiom_weight: float
    axiom_sample: int
    term_sample: int

    @property
    def composed(self) -> bool:
        return self.terms == "composed"
