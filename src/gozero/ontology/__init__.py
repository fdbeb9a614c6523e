"""The ontology as arrays: closure, normal forms and taxon constraints."""
