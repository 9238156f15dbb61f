"""Count the words and word pairs that abstracts of any field use, for the reuse check.

    python benchmarks/fit_common_words.py DATA

It reads pool/ (arXiv and PubMed), none of the reuse set, and rewrites kg_search/check/common_words.json.
"""

import gzip
import json
import math
import sys
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path

from kg_indexing.languages import stop_words
from kg_search.check.vocabulary import Vocabulary
from kg_search.check.wording import read_sentences

TABLE = Path(__file__).parents[1] / "search/kg_search/check/common_words.json"
STEPS = {"arxiv": 10, "pubmed": 1}
LEAST_WORD, LEAST_PAIR = 0.001, 0.0015  # shares of the abstracts


def main(data: Path) -> None:
    blank = Vocabulary("en", stop_words("en"), {}, 0, frozenset(), frozenset())
    words, pairs, total = Counter(), Counter(), 0
    for pool, step in STEPS.items():
        with gzip.open(data / f"pool/{pool}.jsonl.gz") as lines:
            for line in islice(lines, 0, None, step):
                sentences = list(read_sentences(json.loads(line)["abstract"], blank))
                words.update({stem for sentence in sentences for stem in sentence.stems})
                pairs.update({pair for sentence in sentences for pair in sentence.pairs})
                total += 1
    rarities, followers = defaultdict(list), defaultdict(list)
    for stem, count in sorted(words.items()):
        if count >= LEAST_WORD * total:
            rarities[f"{-math.log(count / total):.1f}"].append(stem)
    for (first, second), count in sorted(pairs.items()):
        if count >= LEAST_PAIR * total:
            followers[first].append(second)
    table = {
        "about": f"-ln(share of abstracts) by stem, and set phrases, from {total:,} of arXiv and PubMed",
        "rarities": {rarity: " ".join(row) for rarity, row in sorted(rarities.items())},
        "pairs": {first: " ".join(row) for first, row in followers.items()},
    }
    TABLE.write_text(json.dumps(table, indent=0, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
