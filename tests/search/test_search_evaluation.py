import json
from math import log2

import pytest

from kg_ontologies.errors import InputError
from kg_search.ranking.evaluation import read_judgements, read_queries, read_test_set, score
from support import SAMPLE_RECORDS, run


def test_the_measures():
    scores = score(["x", "a", "no", "b"], {"a": 1, "b": 3, "lost": 2, "no": 0, "x": -1})
    assert scores.ndcg_at_10 == pytest.approx((1 / log2(3) + 3 / log2(5)) / (3 + 2 / log2(3) + 1 / 2))
    assert list(vars(scores).values())[1:] == pytest.approx([0.2, 2 / 3, (1 / 2 + 2 / 4) / 3, 1 / 2])
    assert score([], {"a": 1}).ndcg_at_10 == 0


@pytest.mark.parametrize(
    "text",
    [
        '{"_id": 7, "text": "black holes"}\n\n',
        "\ufeff7\tblack holes\r\n",
        "<top>\n<num> Number: 7\n<title> black\nholes\n<desc> Description:\nAny.\n</top>",
        "<top><num>7</num><title>black holes</title></top>",
    ],
)
def test_layouts_of_queries(tmp_path, text):
    (tmp_path / "queries").write_text(text, "utf-8")
    assert read_queries(tmp_path / "queries") == {"7": "black holes"}


@pytest.mark.parametrize(
    "text",
    [
        "query-id\tcorpus-id\tscore\n7\ta\t2\n",
        "7 0 a 2",
        'score query-id corpus-id\n"2" "7" "a"',
        "7\tQ0\ta\t2.0\r\n",
    ],
)
def test_layouts_of_judgements(tmp_path, text):
    (tmp_path / "qrels").write_text(text)
    assert read_judgements(tmp_path / "qrels") == {"7": {"a": 2}}


def test_faults_have_a_place(tmp_path, sky):
    (tmp_path / "bad").write_text("7 0 a 1\n{8 0 b high\n")
    for read in (read_queries, read_judgements):
        with pytest.raises(InputError, match="bad:2"):
            read(tmp_path / "bad")
    with pytest.raises(InputError, match=r"queries\.jsonl cannot be read"):
        read_test_set(tmp_path)
    with pytest.raises(InputError, match="same ids"):
        sky.evaluate_search({"1": "hole"}, {"2": {"shadow": 1}})


def test_the_command_scores_a_beir_folder(server, tmp_path):
    queries = [{"_id": "1", "text": SAMPLE_RECORDS["sample-19"]["title"]}, {"_id": "2", "text": "patents"}]
    (tmp_path / "queries.jsonl").write_text("\n".join(map(json.dumps, queries)))
    (tmp_path / "qrels").mkdir()
    (tmp_path / "qrels" / "test.tsv").write_text("query-id\tcorpus-id\tscore\n1\tsample-19\t1\n2\tgone\t1\n")
    result = json.loads(run(server.folder, "evaluate", "search", tmp_path, "--json").stdout)
    assert (result["mean"]["ndcg_at_10"], result["missing_documents"]) == (0.5, 1)
