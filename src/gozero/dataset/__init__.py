"""From annotated entries to labels and splits."""
