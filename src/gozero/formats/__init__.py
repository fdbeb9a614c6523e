"""Outside file formats: bytes in, tables out."""
