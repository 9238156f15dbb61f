"""Documents grouped into a tree, each group labelled with a few concepts.

The command line reads the choices below for its help, so nothing heavy is imported here.
"""

from typing import Literal

Method = Literal["communities", "light", "heavy", "silhouette", "louvain"]
Format = Literal["tree", "json", "csv", "newick", "skos"]
