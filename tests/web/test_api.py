import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from esa_search import ESA, build
from esa_search.web import lanes, limits, schemas
from esa_search.web.service import Service

TEXTS = ["cats chase a mouse", "the bank gives loans", "", "zzqx", "😀 jaguar cars"]
JSON = {"Content-Type": "application/json"}


def post(client, path, **body):
    response = client.post(f"/api/{path}", json=body)
    assert response.status_code == 200, response.text
    return response.json()


def as_dicts(concepts):
    return [concept._asdict() for concept in concepts]


@pytest.mark.parametrize("text", [*TEXTS, "cat " * 600, "mouse " * 5000], ids=len)
def test_concepts_are_the_librarys(client, esa, text):
    expected = {"concepts": as_dicts(esa.concepts(text, 3)), "unknown": esa.unknown_words(text)}
    assert post(client, "concepts", text=text, k=3) == expected
    assert client.get("/api/concepts", params={"text": text, "k": 3}).json() == expected


def test_simultaneous_look_ups_get_their_own_answers(client, esa):
    asked = [(text, k) for text in TEXTS for k in (1, 2, 5)] * 6
    with ThreadPoolExecutor(16) as threads:
        found = threads.map(lambda one: post(client, "concepts", text=one[0], k=one[1])["concepts"], asked)
    assert list(found) == [as_dicts(esa.concepts(*one)) for one in asked]


def test_pairs_are_the_librarys(client, esa):
    a, b = "cat zzqx", "dog with fur"
    expected = {"score": esa.relatedness(a, b), "unknown_a": ["zzqx"], "unknown_b": []}
    assert post(client, "relatedness", a=a, b=b) == expected
    assert post(client, "explain", a=a, b=b, k=2) == json.loads(json.dumps(esa.explain(a, b, 2).to_dict()))
    assert post(client, "standing", a=a, b=b)["score"] == expected["score"]


@pytest.mark.parametrize("texts", [TEXTS, []])
def test_batches_are_the_librarys(client, esa, texts):
    pairs, labels = [[text, "cat"] for text in texts], {"animal": "cat dog", "finance": "money"}
    assert post(client, "batch/concepts", texts=texts)["concepts"] == [as_dicts(esa.concepts(t)) for t in texts]
    assert post(client, "batch/relatedness", pairs=pairs)["scores"] == esa.relatedness_pairs(pairs).tolist()
    for others in (None, ["dog", "river"]):
        scores = post(client, "batch/matrix", texts=texts, others=others)["scores"]
        assert scores == esa.relatedness_matrix(texts, others).tolist()
    assert post(client, "classify", texts=texts, labels=labels)["results"] == [
        {"label": one.label, "score": one.score, "concepts": as_dicts(one.concepts)}
        for one in esa.classify(texts, labels)
    ]


def test_browsing(client, esa):
    found = client.get("/api/titles", params={"text": "jag"}).json()["concepts"]
    assert [concept["title"] for concept in found] == ["Jaguar", "Jaguar Cars"]
    near = client.get("/api/neighbours", params={"id": found[0]["id"], "k": 3}).json()
    assert near["concept"] == found[0]
    assert near["nearest"] == as_dicts(esa.related_concepts("Jaguar", 3))
    assert [word["word"] for word in near["words"]] == [word.word for word in esa.concept_words("Jaguar", 3)]
    assert client.get("/api/neighbours", params={"id": 10**30}).status_code == 422


def test_every_documented_example_works_and_fits_its_schema(client):
    description = client.get("/openapi.json").json()
    models = {model.__name__: model for model in vars(schemas).values() if isinstance(model, type)}
    calls = [(path, *call) for path, methods in description["paths"].items() for call in methods.items()]
    assert len(calls) == 12

    def schema_name(part):
        return part["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]

    for path, method, call in calls:
        query = {p["name"]: p["schema"]["examples"][0] for p in call.get("parameters", ()) if p["required"]}
        body = None
        if "requestBody" in call:
            body = description["components"]["schemas"][schema_name(call["requestBody"])]["examples"][0]
        response = client.request(method, path, params=query, json=body)
        assert response.status_code == 200, response.text
        models[schema_name(call["responses"]["200"])].model_validate(response.json(), extra="forbid")


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("concepts", {"text": "cat", "k": limits.K + 1}, "k: "),
        ("concepts", {"text": "cat", "k": 0}, "k: "),
        ("concepts", {"text": "cat", "k": True}, "k: "),
        ("concepts", {"text": 5}, "text: "),
        ("concepts", {"text": "\ud800"}, "text: "),
        ("concepts", {"txet\ud800": "cat"}, "no field 'txet"),
        ("concepts", ["cat"], "JSON object"),
        ("concepts", {"text": "a" * (limits.TEXT_CHARACTERS + 1)}, "at most 1000000"),
        ("concepts", {"text": "a" * (limits.HIGHLIGHTED_CHARACTERS + 1), "highlight": True}, "100,000"),
        ("explain", {"a": "a" * 3000, "b": "", "k": 1000, "highlight": True}, "2,000,000"),
        ("batch/concepts", {"texts": "cat"}, "texts: "),
        ("batch/concepts", {"texts": [""] * (limits.BATCH_SIZE + 1)}, "at most 10000"),
        ("batch/concepts", {"texts": [""] * 201, "k": 1000}, "200,000"),
        ("batch/relatedness", {"pairs": [["a", "b", "c"]]}, "pairs.0"),
        ("batch/matrix", {"texts": [""] * 1001}, "1,000,000"),
        ("classify", {"texts": ["cat"], "labels": ["dog"] * 1001}, "1,000"),
        ("classify", {"texts": ["cat"], "labels": ["zzqx", "dog"]}, "zzqx"),
    ],
)
def test_a_bad_request_gets_a_short_reason(client, path, body, cause):
    response = client.post(f"/api/{path}", content=json.dumps(body), headers=JSON)
    assert response.status_code == 422
    assert cause in response.json()["detail"]
    assert len(response.content) < 400


def test_bodies_that_are_not_json(client):
    assert "not JSON" in client.post("/api/concepts", content="{", headers=JSON).json()["detail"]
    assert "Content-Type" in client.post("/api/concepts", data={"text": "cat"}).json()["detail"]
    assert client.post("/api/concepts", content="[" * 200_000, headers=JSON).status_code in (400, 422)


@pytest.mark.parametrize("chunked", [False, True])
def test_an_oversized_body_is_refused(client, chunked):
    chunks = [b" " * 1_000_000] * (limits.BODY_BYTES // 1_000_000) + [b'{"text": "cat"}']
    response = client.post("/api/concepts", content=iter(chunks) if chunked else b"".join(chunks), headers=JSON)
    assert response.status_code == 413
    assert "16,000,000" in response.json()["detail"]


def test_only_known_hosts_are_answered(client, serving, service):
    def admitted(client):
        hosts = ["localhost:80", "LOCALHOST", "[::1]:8000", "esa.test", "192.0.2.1:8", "localhost.other.test"]
        return [host for host in hosts if client.get("/api/info", headers={"Host": host}).status_code == 200]

    assert admitted(client) == ["localhost:80", "LOCALHOST", "[::1]:8000"]
    with serving(service, ["ESA.test", "0.0.0.0"]) as wider:
        assert admitted(wider) == [*admitted(client), "esa.test", "192.0.2.1:8"]


def test_nothing_unsafe_or_private_is_passed_on(client, esa, markup_title):
    assert esa.concepts("pranks")[0].url.startswith("javascript:")
    concept = post(client, "concepts", text="pranks")["concepts"][0]
    assert (concept["title"], concept["url"]) == (markup_title, None)
    assert post(client, "explain", a="pranks", b="trickster")["concepts"][0]["url"] is None
    assert client.get("/api/info").json()["name"] == "zoo"
    for path in ("/", "/docs", "/static/main.js", "/missing"):
        response = client.get(path, follow_redirects=True)
        assert "default-src 'none'" in response.headers["content-security-policy"]
        assert "https://" not in response.text


def test_small_requests_pass_a_large_one_and_its_queue_is_bounded(client, service, monkeypatch):
    started, release = threading.Event(), threading.Event()

    def held(texts, k):
        started.set()
        assert release.wait(30)
        return []

    monkeypatch.setattr(service.lanes.bulk, "concepts_batch", held)
    large = {"texts": ["cat and mouse"] * 5000}
    with ThreadPoolExecutor() as threads:
        first = threads.submit(client.post, "/api/batch/concepts", json=large)
        try:
            assert started.wait(30)
            assert post(client, "concepts", text="purrs")["concepts"][0]["title"] == "Cat"
            assert post(client, "explain", a="cat", b="dog")["score"] > 0
            monkeypatch.setattr(lanes, "MOST_WAITING", 0)
            assert client.post("/api/batch/concepts", json=large).status_code == 503
        finally:
            release.set()
    assert first.result().status_code == 200


@pytest.mark.parametrize("text", ["lonely words", "x"])
def test_an_index_of_one_concept_is_served(serving, tmp_path, text):
    service = Service(ESA(build([("Only", text)], tmp_path / "one").index))
    service.warm_up()
    with serving(service) as client:
        assert post(client, "standing", a=text, b=text)["pairs"] == 0
        example = client.get("/api/info").json()["examples"]["texts"][0]
        assert post(client, "concepts", text=example)["concepts"][0]["title"] == "Only"
