"""Every kernel gives the same result interpreted and compiled."""

import copy
import importlib
import pkgutil
from collections import Counter

import numpy as np

import esa_indexer
import esa_search
from esa_indexer.base.jit import Kernel
from esa_search import ESA, Document, build
from esa_search.scoring import matrix
from esa_search.tasks.classification import scorer
from support.corpus import random_documents

IRREGULAR = "The Who, War I and AT&T (v2.4) <a b=c> non-stop long-winded co-\nop IT IS C++ getUser"


def all_kernels():
    names = [
        module.name
        for package in (esa_indexer, esa_search)
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
    ]
    values = (value for name in names for value in vars(importlib.import_module(name)).values())
    return {value for value in values if isinstance(value, Kernel)}


def test_each_kernel_returns_and_writes_the_same_either_way(tmp_path, monkeypatch):
    compared = Counter()

    def run_both_ways(kernel, *arguments, **costs):
        copies = copy.deepcopy(arguments)
        with np.errstate(over="ignore"):
            expected = kernel._function(*copies)
        result = kernel._compile(arguments)(*arguments)
        np.testing.assert_equal((result, arguments), (expected, copies), err_msg=kernel._function.__name__)
        compared[kernel] += 1
        return result

    monkeypatch.setattr(Kernel, "__call__", run_both_ways)
    pairs = [*random_documents(60, longest=30), ("Größe", "internationalisation’s 東京 " * 300), ("Odd", IRREGULAR)]
    documents = [Document(title, text, links=[(pairs[0][0], "w7")]) for title, text in pairs]
    esa = ESA(build(documents, tmp_path / "index", jobs=1).index, "default,top_concepts=20", jobs=1)
    texts = [text for _, text in random_documents(6, seed=5, longest=20)]
    esa.concepts_batch([*texts, f"{pairs[3][0]} is Odd, and so is Größe."], 5)
    (tmp_path / "labels.csv").write_text("id,label,parent\n1,Animals,\n2,Cats,1\n")
    ESA(build(tmp_path / "labels.csv", tmp_path / "labels", jobs=1).index).concepts("Cats are animals")
    esa.relatedness_pairs(zip(texts, texts[::-1], strict=True))
    for lane_cost in 0, 10**6:
        monkeypatch.setattr(matrix, "_LANE_COST", lane_cost)
        esa.relatedness_matrix(texts * 2)
        esa.neighbours(texts * 2, 2)
    esa.transform(texts)
    for dense_cells, labels in {0: texts[:2], 10**6: texts[:3]}.items():
        monkeypatch.setattr(scorer, "_MOST_DENSE_CELLS", dense_cells)
        assert esa.classify(texts, labels)[0].concepts
    assert [kernel._function.__name__ for kernel in all_kernels() - compared.keys()] == []
