import csv
import io
import math
from collections import Counter, defaultdict

import pytest

from ontology.terms import curie_of, iri_of
from queries.bm25 import stems
from queries.request import SearchRequest
from queries.search import search
from tests import equations
from tests.world import BREAST_CANCER, CANCER, ZINC


def ask(snapshot, q="", **fields):
    return search(snapshot, SearchRequest.parse({"q": q, "limit": 1000, **fields}))


def select(client, query):
    response = client.get("/sparql", query_string={"query": query}, headers={"Accept": "text/csv"})
    assert response.status_code == 200, response.text
    return list(csv.reader(io.StringIO(response.text)))[1:]


@pytest.fixture(scope="module")
def stored(client):
    """The lattice, as SPARQL finds it."""
    memberships, matches, intents = defaultdict(dict), defaultdict(dict), defaultdict(set)
    query = "SELECT ?c ?id ?mu { ?c ll:membership [ ll:paper/dcterms:identifier ?id ; ll:degree ?mu ] }"
    for uoc, paper, degree in select(client, query):
        memberships[uoc][paper] = float(degree)
    for uoc, boc, degree in select(client, "SELECT ?c ?b ?f { ?c ll:match [ ll:matchedConcept ?b ; ll:degree ?f ] }"):
        matches[curie_of(boc)][uoc] = float(degree)
    for uoc, topic in select(client, "SELECT ?c ?topic { ?c ll:intent ?topic }"):
        intents[uoc].add(curie_of(topic))
    return memberships, matches, intents


def topics_of(snapshot, concept):
    return snapshot.concept_index.topics.get(concept) or snapshot.vocabulary.same(concept)[:1]


def test_the_stored_matches_equal_the_literal_equations(snapshot, client, stored):
    _, matches, intents = stored
    described = defaultdict(set)
    for concept, topic in select(client, "SELECT ?concept ?topic { ?concept ll:describedBy ?topic }"):
        described[curie_of(concept)].add(curie_of(topic))
    assert CANCER in described[BREAST_CANCER]
    for concept in snapshot.vocabulary:
        lead = snapshot.vocabulary.same(concept)[0]
        boc = described.get(concept, {lead})
        degrees = {uoc: equations.f(boc, intent, snapshot.knowledge.related) for uoc, intent in intents.items()}
        expected = {uoc: degree for uoc, degree in degrees.items() if degree >= equations.CHI}
        if holding := [uoc for uoc in intents if lead in intents[uoc]]:
            expected[min(holding, key=lambda uoc: len(intents[uoc]))] = 1
        assert matches.get(concept, {}) == pytest.approx(expected), concept


@pytest.mark.parametrize("question", ["zinc", "zinc and cancer", "nanoparticles against TP53", "cancer in the breast"])
def test_facet_scores_equal_the_literal_equations(snapshot, stored, question):
    memberships, matches, _ = stored
    vocabulary, answer = snapshot.vocabulary, ask(snapshot, question, method="facet")
    topics = [topic.concept for topic in answer.interpretation.topics]

    rarity = {t: math.log(1 + 301 / (1 + ask(snapshot, concept=t).total)) for t in topics}
    fired = {}
    for topic in (topic for topic in topics if topic in snapshot.concept_index.numbers):
        below = frozenset(c for c in vocabulary if set(vocabulary.same(topic)) & set(vocabulary.within(c)))
        fired[below] = rarity[topic] / max(rarity[t] for t in topics if t in snapshot.concept_index.numbers)
    for concept in matches:
        degree = equations.f(topics, topics_of(snapshot, concept), snapshot.knowledge.related)
        if degree >= equations.CHI and not any(concept in concepts for concepts in fired):
            fired[frozenset(vocabulary.same(concept))] = degree

    def literal(paper):
        return equations.final_score(
            (min(1, max(equations.score(paper, matches.get(c, {}), memberships) for c in concepts)), degree)
            for concepts, degree in fired.items()
        )

    expected = {paper.id: literal(paper.id) for paper in snapshot.knowledge.papers}
    assert answer.total >= 20
    assert [r.score for r in answer.results] == pytest.approx([expected[r.id] for r in answer.results], abs=2e-3)
    assert [r.score for r in answer.results] == pytest.approx(sorted(expected.values())[::-1][: answer.total], abs=2e-3)


def test_bm25_equals_its_formula(snapshot):
    counts = {paper.id: Counter(stems(paper.title) * 3 + stems(paper.abstract)) for paper in snapshot.knowledge.papers}
    average = sum(paper.total() for paper in counts.values()) / len(counts)

    def literal(paper, stem):
        holding = sum(stem in other for other in counts.values())
        idf = math.log(1 + (len(counts) - holding + 0.5) / (holding + 0.5))
        return idf * paper[stem] / (paper[stem] + 1.2 * (0.25 + 0.75 * paper.total() / average))

    for result in ask(snapshot, "the tumour of insulins", method="bm25", limit=10).results:
        assert result.score == pytest.approx(sum(literal(counts[result.id], s) for s in ("tumour", "insulin")), 1e-4)


def test_concepts_find_what_keywords_miss(snapshot):
    assert ask(snapshot, "mammary neoplasms", method="bm25").total == 0
    for method in ("facet", "hybrid"):
        results = ask(snapshot, "mammary neoplasms", method=method, limit=10).results
        assert len(results) == 10
        assert all("breast cancer" in result.abstract + result.title for result in results)


@pytest.mark.parametrize("fields", [{}, {"q": "zinc and cancer"}, {"q": "insulin", "concept": ["MESH:D006973"]}])
def test_each_count_is_the_total_after_a_click(snapshot, fields):
    values = [value for facet in ask(snapshot, **fields).facets for value in facet.values]
    assert len(values) > 5
    for value in values:
        clicked = fields | {"concept": [*fields.get("concept", []), value.concept]}
        assert ask(snapshot, **clicked).total == value.count


def test_counts_and_support_equal_sparqls(snapshot, client):
    def count(*concepts):
        patterns = " ".join(f"?paper ll:topic/ll:within <{iri_of(concept)}> ." for concept in concepts)
        return int(select(client, f"SELECT (COUNT(DISTINCT ?paper) AS ?n) {{ {patterns} }}")[0][0])

    facets = ask(snapshot).facets
    assert {facet.name for facet in facets} >= {"mesh", "go", "pro", "ogg", "species", "keyphrases"}
    for value in (value for facet in facets for value in facet.values):
        assert value.count == count(value.concept)
    assert ask(snapshot, "zinc and cancer").support == count(ZINC, CANCER) > 0
    assert ask(snapshot, "xylophone").support is None


def test_pages_are_slices_of_one_ranking(snapshot):
    whole, page = ask(snapshot, "zinc"), ask(snapshot, "zinc", limit=5, offset=10)
    assert (page.total, page.results) == (whole.total, whole.results[10:15])
    assert ask(snapshot, "zinc", offset=10**30).results == []


def test_nothing_matches_nonsense_and_everything_no_question(snapshot):
    assert (ask(snapshot, "qqq").total, ask(snapshot, "the").total, ask(snapshot, " ").total) == (0, 0, 301)


def test_an_obsolete_id_leads_to_its_replacement(snapshot):
    assert ask(snapshot, concept="GO:0006917").results == ask(snapshot, concept="GO:0006915").results != []
