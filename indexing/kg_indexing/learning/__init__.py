"""A thesaurus learnt from the text of a collection.

The command line reads the choices below for its help, so nothing heavy is imported here.
"""

from typing import Literal

Unit = Literal["terms", "words"]
Association = Literal["pmi", "jaccard", "dice"]
