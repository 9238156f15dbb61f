"""Who works on what: questions that cross a task ontology with the themes."""
