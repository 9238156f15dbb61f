"""What a user can choose. The command line reads this for its help, so it imports nothing heavy."""

from typing import Literal

Method = Literal["communities", "light", "heavy", "silhouette", "louvain"]
Format = Literal["tree", "json", "csv", "newick", "skos"]
