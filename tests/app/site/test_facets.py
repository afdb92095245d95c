from urllib.parse import unquote

import pytest

from tests.world import BREAST_CANCER, CANCER, ZINC

CADMIUM, METALS = "MESH:D002104", "MESH:D019216"


def get(site, route, **fields):
    response = site.get(f"/api/{route}", query_string=fields)
    assert response.status_code == 200, response.text
    return response.json


def ids(site, **fields):
    return {result["id"] for result in get(site, "search", limit=1000, **fields)["results"]}


def by_sparql(site, **fields):
    rows = site.post("/sparql", data={"query": get(site, "as-sparql", **fields)["query"]}).json["results"]["bindings"]
    return {unquote(row["paper"]["value"].rpartition("/")[2]) for row in rows}


def flattened(values):
    return [each for value in values for each in (value, *flattened(value["children"]))]


def test_there_is_a_facet_for_each_ontology_the_lattice_and_the_citation(site):
    names = {facet["name"] for facet in get(site, "facets")["facets"]}
    assert names >= {"mesh", "go", "ogg", "pro", "species", "lattice", "year", "type", "journal", "author", "source"}


@pytest.mark.parametrize("search", [{}, {"q": "zinc and cancer"}, {"q": "zinc[tiab]", "without": "type:Review"}])
def test_every_count_is_the_total_after_a_click_and_what_sparql_counts(site, search):
    hits, facets = ids(site, **search), get(site, "facets", **search)["facets"]
    assert by_sparql(site, **search) == hits
    opened = [facet["values"][0]["concept"] for facet in facets]
    for facet in get(site, "facets", open=opened, **search)["facets"]:
        for value in flattened(facet["values"][:2]):
            assert value["count"] == get(site, "search", limit=0, concept=value["concept"], **search)["total"], value
            assert value["count"] == len(hits & by_sparql(site, concept=value["concept"])), value


def test_values_combine_with_all_and_any_and_can_be_excluded(site):
    zinc, cadmium, cancer = (ids(site, concept=concept) for concept in (ZINC, CADMIUM, CANCER))
    reviews, letters = (ids(site, concept=f"type:{name}") for name in ("Review", "Letter"))
    recent = set().union(*(ids(site, concept=f"year:{year}") for year in (2018, 2019)))
    for search, expected in [
        ({"concept": [ZINC, CANCER]}, zinc & cancer),
        ({"any": [ZINC, CADMIUM], "without": CANCER}, (zinc | cadmium) - cancer),
        ({"any": [ZINC, CANCER, "type:Review", "type:Letter"]}, (zinc | cancer) & (reviews | letters)),
        ({"concept": ZINC, "year_from": 2018}, zinc & recent),
    ]:
        assert expected and ids(site, **search) == by_sparql(site, **search) == expected


def test_the_first_values_tell_about_the_hits(site):
    facets = {facet["name"]: facet["values"] for facet in get(site, "facets", q="levodopa")["facets"]}
    assert facets["mesh"][0]["label"] == "Levodopa"
    assert "Neoplasms" not in [value["label"] for value in facets["mesh"]]
    assert "Levodopa" in facets["lattice"][0]["label"]
    [types] = (facet["values"] for facet in get(site, "facets")["facets"] if facet["name"] == "type")
    assert "Journal Article" not in [value["label"] for value in types]


def test_a_tree_opens_from_its_roots_to_the_values_that_have_hits(site):
    roots = {value["concept"]: value for value in get(site, "facets/mesh", open=METALS, limit=100)["values"]}
    assert CANCER in roots and BREAST_CANCER not in roots
    assert {child["concept"] for child in roots[METALS]["children"]} == {ZINC, CADMIUM}  # no paper mentions lead
    assert (roots[CANCER]["narrower"], roots[CANCER]["children"]) == (2, [])
    below = get(site, "facets/mesh", under=CANCER, offset=1)
    assert (below["under"]["label"], below["total"], len(below["values"])) == ("Neoplasms", 2, 1)


@pytest.mark.parametrize(
    ("facet", "typed", "labels"),
    [
        ("mesh", "tumo", {"Neoplasms", "Tumor Suppressor Protein p53"}),
        ("mesh", "neopl BREAST", {"Breast Neoplasms"}),
        ("author", "muller", {"Müller A"}),
        ("journal", "life", {'Metals & "Life"'}),
        ("type", "jour", {"Journal Article"}),
        ("mesh", "alzheimer zinc", set()),
    ],
)
def test_values_are_found_by_how_their_words_begin(site, facet, typed, labels):
    assert {value["label"] for value in get(site, f"facets/{facet}", find=typed)["values"]} == labels


def test_learned_concepts_are_found_by_words_of_different_topics(site):
    found = get(site, "facets/lattice", find="cadm zinc")["values"]
    assert found[0]["label"] == "Cadmium + Zinc"


def test_a_learned_concept_of_one_paper_is_not_among_the_first_shown(site):
    [learned] = (facet for facet in site.get("/api/facets?q=100001").json["facets"] if facet["name"] == "lattice")
    sizes = [site.get(f"/api/search?concept={value['concept']}").json["total"] for value in learned["values"]]
    assert sizes[0] > 1 and sizes == sorted(sizes, key=lambda size: size == 1)
