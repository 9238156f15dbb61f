"""An ontology as arrays: readers, measures and perimeters."""
