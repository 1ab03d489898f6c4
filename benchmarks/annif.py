"""Trains and tags beside Annif, command against command: `python -m benchmarks.annif [SET...]`.

Annif gets an environment of its own, and for each set the back end that scores best on it.
"""

import contextlib
import json
import shutil
import sys
import venv
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from xopen import xopen

from benchmarks.comparison import Comparison, print_comparisons
from benchmarks.data import records
from benchmarks.harness import ESA_COMMAND, WORK, print_table, run
from benchmarks.judged import Judged, ndcg
from benchmarks.subjects import FOLDER, NAMES, vocabulary
from esa_indexer.io.compression import plain_name
from esa_search import ESA, evaluate_tagging

ENVIRONMENT = WORK / "annif-environment"
BACK_ENDS = {"stw": ["mllm"], "yso": ["omikuji"], "attack": ["tfidf", "mllm", "omikuji"]}
"""Several make an ensemble."""
_COPIES = 10
_PROJECT = """
[{name}]
name={name}
language=en
backend={name}
analyzer=snowball(english)
transform=limit(100000)
vocab=subjects
limit=100
"""


def annif_command() -> Path:
    python = ENVIRONMENT / "bin" / "python"
    if not python.with_name("annif").exists():
        venv.create(ENVIRONMENT, with_pip=True)
        run(python, "-m", "pip", "install", "annif[omikuji]==1.5.0")
    return python.with_name("annif")


def write_lines(path: str, rows: Iterable[dict[str, Any]]) -> None:
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows))


def uri(subject: str) -> str:
    return subject if "://" in subject else f"http://example.org/{subject}"


def write_annifs(path: str, rows: Iterable[dict[str, Any]]) -> None:
    """Annif reads this far faster than JSON Lines, each of which it checks against a schema."""
    cells = ((row["text"].split(), (f"<{uri(one)}>" for one in row["subjects"])) for row in rows)
    Path(path).write_text("".join(f"{' '.join(words)}\t{' '.join(subjects)}\n" for words, subjects in cells))


def prepare(name: str) -> tuple[str, str]:
    """Writes the set as each program reads it. Gives the vocabulary's file for us, and for Annif."""
    ours = theirs = plain_name(vocabulary(name)).name
    with xopen(vocabulary(name), "rb") as packed:
        Path(ours).write_bytes(packed.read())
    if ours.endswith(".jsonl"):
        theirs = "vocabulary.tsv"
        Path(theirs).write_text("".join(f"<{uri(one['id'])}>\t{one['label']}\n" for one in records(Path(ours))))
    examples = records(FOLDER / name / "examples.jsonl.xz")
    write_lines("examples.jsonl", ({"text": row["text"], "subjects": row["subjects"]} for row in examples))
    write_annifs("examples.tsv", examples)
    projects = "".join(_PROJECT.format(name=one) for one in [*BACK_ENDS[name], "ensemble"])
    Path("projects.cfg").write_text(f"{projects}sources={','.join(BACK_ENDS[name])}\n")
    return ours, theirs


def compare(name: str, annif: Path) -> tuple[list[Comparison], list[str]]:
    ours, theirs = prepare(name)
    back_ends, test = BACK_ENDS[name], records(FOLDER / name / "test.jsonl.xz")
    project = back_ends[0] if len(back_ends) == 1 else "ensemble"
    title, peer = NAMES[name], f"Annif's {project}"
    build = ESA_COMMAND, "build", ours, "--examples", "examples.jsonl", "--index", "index", "--overwrite"
    trained = run(annif, "load-vocab", "subjects", theirs, "--language", "en").seconds
    trained += sum(run(annif, "train", one, "examples.tsv").seconds for one in back_ends)
    comparisons = [Comparison(f"{title}: train", peer, run(*build).seconds, trained)]
    for copies in _COPIES, 1:
        # A copy must differ, or we would rank its text only once.
        rows = [row | {"text": row["text"] + " ." * copy} for copy in range(copies) for row in test]
        write_lines("texts.jsonl", ({"text": row["text"]} for row in rows))
        write_annifs("texts.tsv", rows)
        tagged = run(annif, "index", project, "texts.tsv", "--limit", 10, "--force", "--output", "found.jsonl")
        own = run(ESA_COMMAND, "tag", "texts.jsonl", "--index", "index", "-k", 10)
        comparisons.append(Comparison(f"{title}: tag {copies * len(test):,} texts", peer, own.seconds, tagged.seconds))
    found = ([one["uri"] for one in row["results"]] for row in records(Path("found.jsonl")))
    score = ndcg(found, [Judged(row["text"], dict.fromkeys(map(uri, row["subjects"]), 1)) for row in test])
    return comparisons, [title, f"{evaluate_tagging(ESA('index'), test).ndcg:.3f}", peer, f"{score:.3f}"]


def main(names: list[str]) -> None:
    annif, comparisons, scores = annif_command(), [], []
    for name in names:
        shutil.rmtree(folder := WORK / "annif" / name, ignore_errors=True)
        folder.mkdir(parents=True)
        with contextlib.chdir(folder):
            own, row = compare(name, annif)
        comparisons += own
        scores.append(row)
    print_comparisons(comparisons)
    print_table(("Vocabulary", "Our nDCG@10", "Peer", "Its nDCG@10"), scores)


if __name__ == "__main__":
    main(sys.argv[1:] or [*BACK_ENDS])
