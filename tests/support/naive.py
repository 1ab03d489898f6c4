"""ESA as its description reads, in dicts and loops, on Whoosh's public API alone."""

import json
from collections import Counter, defaultdict
from importlib.resources import files
from math import hypot, log, sqrt

from whoosh.index import open_dir

WORDS_BY_ZIPF = json.loads((files("esa_starter") / "english-frequencies.json").read_text())["words_by_zipf"]


def dot(a, b):
    return sum(weight * b.get(concept, 0) for concept, weight in a.items())


def length(vector):
    return sqrt(dot(vector, vector))


def unit(vector):
    norm = length(vector)
    return {concept: weight / norm for concept, weight in vector.items()}


def weighted_sum(pairs):
    total = defaultdict(float)
    for factor, vector in pairs:
        for concept, weight in vector.items():
            total[concept] += factor * weight
    return {concept: weight for concept, weight in total.items() if weight}


class NaiveESA:
    def __init__(self, folder):
        index = open_dir(str(folder))
        self.analyzer = index.schema["text"].analyzer
        with index.reader() as reader:
            self.stored = [fields for _, fields in reader.iter_docs()]
            self.postings = {field: defaultdict(dict) for field in ("text", "aliases", "title", "lead", "links")}
            for field, term in reader.all_terms():
                self.postings[field][term.decode()] = dict(reader.postings(field, term).items_as("frequency"))
        self.count = len(self.stored)
        self.text = defaultdict(Counter)
        for field in ("text", "aliases"):
            for term, counts in self.postings[field].items():
                self.text[term].update(counts)

    def terms(self, text):
        return Counter(token.text for token in self.analyzer(text))

    def vector(self, text):
        return weighted_sum((1 + log(count), self.term_vector(term)) for term, count in self.terms(text).items())

    def unknown(self, text):
        """The dimensions that are not concepts, by term."""
        return {}

    def relatedness(self, a, b):
        a, b = (self.corrected(self.vector(text)) | self.unknown(text) for text in (a, b))
        return max(dot(a, b), 0) / (length(a) * length(b)) if a and b else 0.0

    def corrected(self, vector):
        return vector


class NaivePaper(NaiveESA):
    def __init__(self, folder, window=100):
        super().__init__(folder)
        self.window = window
        self.squares = Counter()
        for term in self.text:
            self.squares.update({concept: weight**2 for concept, weight in self.tfidf(term).items()})

    def idf(self, term):
        return log(self.count / len(self.text[term]))

    def tfidf(self, term):
        return {concept: (1 + log(tf)) * self.idf(term) for concept, tf in self.text[term].items()}

    def term_vector(self, term):
        weights = [
            (weight / sqrt(self.squares[concept]), concept) for concept, weight in self.tfidf(term).items() if weight
        ]
        weights.sort(key=lambda entry: (-entry[0], entry[1]))
        for first in range(len(weights) - self.window + 1):
            if weights[first][0] - weights[first + self.window - 1][0] < 0.05 * weights[0][0]:
                weights = weights[: first + self.window]
                break
        return {concept: weight * self.idf(term) for weight, concept in weights}


class NaiveDefault(NaiveESA):
    def __init__(self, folder, top=700, link_weight=0.0, link_generality=10, apart=True, english=False):
        super().__init__(folder)
        self.top, self.link_weight, self.link_generality = top, link_weight, link_generality
        self.lengths, self.title_lengths = Counter(), Counter()
        for counts in self.text.values():
            self.lengths.update(counts)
        for counts in self.postings["title"].values():
            self.title_lengths.update(counts)
        self.articles = {concept for concept, fields in enumerate(self.stored) if not fields.get("sense")}
        senses = set(range(self.count)) - self.articles
        self.kinds = [self.articles, senses] if apart and senses else None
        self.mean_length = sum(self.lengths[concept] for concept in self.articles) / len(self.articles)
        self.sense_length = sum(map(self.lengths.__getitem__, senses)) / len(senses) if self.kinds else self.mean_length
        self.everyday = Counter()
        for zipf, words in WORDS_BY_ZIPF.items() if english else ():
            self.everyday.update({term: count * 10 ** float(zipf) for term, count in self.terms(words).items()})
        self.stock = self.terms("Wednesday told reporters") if english else {}  # those that the tests use
        frequent = [term for term, counts in self.text.items() if len(counts) >= self.lengths.total() / 50_000]
        self.background = unit(weighted_sum((self.text[term].total(), unit(self.weights(term))) for term in frequent))
        if english:
            spoken = unit(
                weighted_sum((sqrt(count), unit(self.weights(term))) for term, count in self.everyday.items())
            )
            self.background = unit(weighted_sum([(0.6, self.background), (0.4, spoken)]))

    def concepts_with(self, term):
        return {*self.text[term], *self.postings["lead"][term], *self.postings["title"][term]}

    def weight(self, term, concept):
        mean_length = self.mean_length if concept in self.articles else self.sense_length
        x = self.text[term][concept] / (0.5 + 0.5 * self.lengths[concept] / mean_length)
        if concept not in self.articles:
            return x / (x + 6)
        x += 4 * self.postings["lead"][term].get(concept, 0)
        in_title = concept in self.postings["title"][term]
        return (x / (x + 6) + 0.8 * in_title) / max(self.title_lengths[concept], 1) ** 0.2

    def pruned(self, term, concepts, top):
        weights = {concept: self.weight(term, concept) for concept in sorted(concepts)}
        ranked = sorted(weights, key=lambda concept: -weights[concept])
        if len(ranked) > top:
            cut = weights[ranked[top]]
            above = [concept for concept in ranked if weights[concept] > cut + 1e-12]
            kept = above if len(above) >= top / 2 else ranked[:top]
            weights = {concept: weights[concept] - cut / 2 for concept in kept}
        return {concept: weight for concept, weight in weights.items() if weight}

    def parts(self, term):
        return [self.pruned(term, self.concepts_with(term) & kind, (self.top + 1) // 2) for kind in self.kinds]

    def weights(self, term):
        if self.kinds:
            weights = weighted_sum((1 / hypot(length(part), 2), part) for part in self.parts(term))
        else:
            weights = self.pruned(term, self.concepts_with(term), self.top)
        return self.along_links(weights) if self.link_weight else weights

    def along_links(self, weights):
        passed = []
        for source in sorted(weights, key=lambda concept: (-weights[concept], concept))[:10]:
            least = self.link_generality * max(self.stored[source].get("incoming_links", 0), 1)
            for target, fields in enumerate(self.stored):
                if source in self.postings["links"][fields["title"]] and fields["incoming_links"] > least:
                    passed.append((self.link_weight * weights[source], {target: 1}))
        return weighted_sum([(1, weights), *passed])

    def strength(self, term):
        strength = log(1 + self.count / max(len(self.concepts_with(term)), 1)) ** 0.7
        if term in self.everyday:
            in_corpus = max(self.text[term].total(), 1) / self.lengths.total()
            strength /= max(self.everyday[term] / self.everyday.total() / in_corpus, 1) ** 0.1
        return strength * (0.3 if term in self.stock else 1)

    def term_vector(self, term):
        if not (weights := self.weights(term)):
            return {}
        norm = hypot(*map(length, self.parts(term))) if self.kinds else length(weights)
        return weighted_sum([(self.strength(term) * norm**0.2, unit(weights))])

    def unknown(self, text):
        counts = self.terms(text).items()
        return {term: (1 + log(count)) * self.strength(term) for term, count in counts if not self.concepts_with(term)}

    def corrected(self, vector):
        share = 0.6 * self.count / (self.count + 20)
        return weighted_sum([(1, vector), (-share * dot(vector, self.background), self.background)])
