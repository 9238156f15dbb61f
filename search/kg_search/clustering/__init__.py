"""Documents grouped into a tree, each group labelled with a few concepts."""
