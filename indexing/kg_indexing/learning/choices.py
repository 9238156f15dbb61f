"""What a user can choose. The command line reads this for its help, so it imports nothing heavy."""

from typing import Literal

Unit = Literal["terms", "words"]
Association = Literal["pmi", "jaccard", "dice"]
