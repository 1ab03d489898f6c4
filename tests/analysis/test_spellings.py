import json

from esa_search import ESA, build


def test_the_shared_cases(shared, tmp_path):
    failed = []
    for number, line in enumerate((shared / "cases" / "spellings.jsonl").read_text(encoding="utf-8").splitlines()):
        case = json.loads(line)
        index = build([*map(tuple, case["documents"])], tmp_path / str(number), language=case["language"]).index
        first, *others = [*ESA(index).concepts(case["query"]), None]
        if not first or first.title != case["first"] or (others[0] and others[0].weight >= first.weight):
            failed.append((case["kind"], case["query"]))
    assert failed == []
