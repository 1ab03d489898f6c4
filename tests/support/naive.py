"""ESA as its description reads, in dicts and loops, on Whoosh's public API alone."""

from collections import Counter, defaultdict
from math import log, sqrt

from whoosh.index import open_dir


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

    def vector(self, text):
        counts = Counter(token.text for token in self.analyzer(text))
        return weighted_sum((1 + log(count), self.term_vector(term)) for term, count in counts.items())

    def relatedness(self, a, b):
        a, b = self.corrected(self.vector(a)), self.corrected(self.vector(b))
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
    def __init__(self, folder, top=700, link_weight=0.0, link_generality=10):
        super().__init__(folder)
        self.top, self.link_weight, self.link_generality = top, link_weight, link_generality
        self.lengths, self.title_lengths = Counter(), Counter()
        for counts in self.text.values():
            self.lengths.update(counts)
        for counts in self.postings["title"].values():
            self.title_lengths.update(counts)
        self.articles = {concept for concept, fields in enumerate(self.stored) if not fields.get("sense")}
        self.mean_length = sum(self.lengths[concept] for concept in self.articles) / len(self.articles)
        frequent = [term for term, counts in self.text.items() if len(counts) >= self.lengths.total() / 50_000]
        self.background = unit(weighted_sum((self.text[term].total(), unit(self.weights(term))) for term in frequent))

    def concepts_with(self, term):
        return {*self.text[term], *self.postings["lead"][term], *self.postings["title"][term]}

    def weight(self, term, concept):
        x = self.text[term][concept] / (0.5 + 0.5 * self.lengths[concept] / self.mean_length)
        if concept not in self.articles:
            return x / (x + 6)
        x += 4 * self.postings["lead"][term].get(concept, 0)
        in_title = concept in self.postings["title"][term]
        return (x / (x + 6) + 0.8 * in_title) / max(self.title_lengths[concept], 1) ** 0.2

    def weights(self, term):
        weights = {concept: self.weight(term, concept) for concept in sorted(self.concepts_with(term))}
        ranked = sorted(weights, key=lambda concept: -weights[concept])
        if len(ranked) > self.top:
            cut = weights[ranked[self.top]]
            above = [concept for concept in ranked if weights[concept] > cut + 1e-12]
            kept = above if len(above) >= self.top / 2 else ranked[: self.top]
            weights = {concept: weights[concept] - cut / 2 for concept in kept}
        weights = {concept: weight for concept, weight in weights.items() if weight}
        return self.along_links(weights) if self.link_weight else weights

    def along_links(self, weights):
        passed = []
        for source in sorted(weights, key=lambda concept: (-weights[concept], concept))[:10]:
            least = self.link_generality * max(self.stored[source].get("incoming_links", 0), 1)
            for target, fields in enumerate(self.stored):
                if source in self.postings["links"][fields["title"]] and fields["incoming_links"] > least:
                    passed.append((self.link_weight * weights[source], {target: 1}))
        return weighted_sum([(1, weights), *passed])

    def term_vector(self, term):
        if not (weights := self.weights(term)):
            return {}
        strength = log(1 + self.count / len(self.concepts_with(term))) ** 0.7 * length(weights) ** 0.2
        return weighted_sum([(strength, unit(weights))])

    def corrected(self, vector):
        share = 0.6 * self.count / (self.count + 20)
        return weighted_sum([(1, vector), (-share * dot(vector, self.background), self.background)])
