"""Zero-shot protein function prediction with EL embeddings of the Gene Ontology."""

__version__ = "0.1.0"
