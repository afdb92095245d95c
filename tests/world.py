"""A small world for the tests: a few ontologies, and made-up papers that use their words."""

import json
import random
from xml.sax.saxutils import escape

# Id, name, tree numbers, other names, definition.
MESH = [
    ("D009369", "Neoplasms", "C04", "Cancer|Tumors", "New abnormal growth of tissue."),
    ("D001943", "Breast Neoplasms", "C04.588 C17.800", "Neoplasms, Breast", "Tumors or cancer of the breast."),
    ("D010051", "Ovarian Neoplasms", "C04.589", "", ""),
    ("D018567", "Breast Neoplasms, Male", "C04.588.260", "", ""),
    ("D012871", "Skin Diseases", "C17", "", ""),
    ("D007674", "Kidney Diseases", "C12.777", "", ""),
    ("D006333", "Heart Failure", "C14.280", "", ""),
    ("D006973", "Hypertension", "C14.907", "", ""),
    ("D006976", "Hypertension, Pulmonary", "C14.907.556", "", ""),
    ("D004487", "Edema", "C23.888.277", "", ""),
    ("D020820", "Dyskinesias", "C10.228", "", ""),
    ("D004409", "Dyskinesia, Drug-Induced", "C10.228.275", "", ""),
    ("D003924", "Diabetes Mellitus, Type 2", "C18.452.149", "", ""),
    ("D003922", "Diabetes Mellitus, Type 1", "C18.452.124", "", ""),
    ("D001205", "Vitamin C", "D02.241", "", ""),
    ("D000544", "Alzheimer Disease", "C10.574", "", ""),
    ("D019216", "Metals, Heavy", "D01.268", "", ""),
    ("D015032", "Zinc", "D01.268.940", "", "A metallic element that enzymes need."),
    ("D002104", "Cadmium", "D01.268.137", "", ""),
    ("D007854", "Lead", "D01.268.435", "", ""),
    ("D015034", "Zinc Oxide", "D01.650", "", ""),
    ("D007980", "Levodopa", "D02.092", "", ""),
    ("D018698", "Glutamic Acid", "D12.125.500", "", ""),
    ("D005971", "Glutamates", "D12.125", "", ""),
    ("D014801", "Vitamin A", "D02.455", "", ""),
    ("D007328", "Insulin", "D06.472", "", ""),
    ("D016159", "Tumor Suppressor Protein p53", "D12.776.260", "TP53 Protein", ""),
    ("D014409", "Tumor Necrosis Factor-alpha", "D12.776.467", "TNF-alpha", ""),
    ("D053758", "Nanoparticles", "J01.637", "", "Particles at the nanometre scale."),
    ("D053768", "Metal Nanoparticles", "J01.637.500", "", ""),
    ("D004467", "Economics", "I01.261", "Production", ""),
    ("D017209", "Apoptosis", "G04.146", "", ""),
    ("D001940", "Breast", "A01.236", "", ""),
    ("D006801", "Humans", "B01.050.150.900", "", ""),
    ("D051379", "Mice", "B01.050.150.901", "Mouse", ""),
    ("D004926", "Escherichia coli", "B03.440.450.425", "", ""),
]
# Symbol, NCBI Gene id, name, aliases.
GENES = [
    ("TP53", 7157, "tumor protein p53", ["p53"]),
    ("BRCA1", 672, "BRCA1 DNA repair associated", []),
    ("EGFR", 1956, "epidermal growth factor receptor", []),
    ("WAS", 7454, "WASP actin nucleation promoting factor", []),
    ("CAT", 847, "catalase", []),
    ("INS", 3630, "insulin", []),
    ("CFH", 3075, "complement factor H", ["HF", "FHL1"]),
    ("FHL1", 2273, "four and a half LIM domains 1", []),
    ("ATP8A2", 51761, "ATPase phospholipid transporting 8A2", ["ML-1"]),
    ("PRKN", 5071, "parkin ubiquitin ligase", ["LIG9"]),
    ("HEXA", 3073, "hexosaminidase subunit alpha", ["LIG9"]),
]
GO = """format-version: 1.2
ontology: go

[Term]
id: GO:0008219
name: cell death

[Term]
id: GO:0006915
name: apoptotic process
alt_id: GO:0006917
def: "A programmed cell death." []
synonym: "apoptosis" NARROW []
is_a: GO:0008219

[Term]
id: GO:0097194
name: execution phase of apoptosis
relationship: part_of GO:0006915
"""
PRO = """format-version: 1.2
ontology: pr

[Term]
id: PR:P04637
name: cellular tumor antigen p53 (human)
synonym: "hTP53" EXACT PRO-short-label []
synonym: "TP53" RELATED Gene-based []
"""

ZINC, CANCER, BREAST_CANCER, NANOPARTICLES = "MESH:D015032", "MESH:D009369", "MESH:D001943", "MESH:D053758"

_THEMES = [
    ["zinc", "cadmium", "breast cancer", "ovarian cancer", "apoptosis", "TP53"],
    ["zinc oxide", "nanoparticles", "metal nanoparticles", "tumours", "biofabrication"],
    ["insulin", "type 2 diabetes mellitus", "hypertension", "heart failure", "kidney disease"],
    ["levodopa", "dyskinesia", "Alzheimer's disease", "glutamate", "mice"],
]
_SENTENCES = [
    "We studied {} together with {} in a large cohort.",
    "The effect of {} on {} was significant.",
    "Both {} and also {} were measured again after a year.",
    "These results link {} with {} for the first time.",
]


def mesh_xml(descriptors=MESH):
    def record(id_, name, numbers, others, definition):
        terms = "".join(f"<Term><String>{escape(term)}</String></Term>" for term in [name, *others.split("|")])
        trees = "".join(f"<TreeNumber>{number}</TreeNumber>" for number in numbers.split())
        return (
            f"<DescriptorRecord><DescriptorUI>{id_}</DescriptorUI><DescriptorName><String>{name}</String>"
            f'</DescriptorName><TreeNumberList>{trees}</TreeNumberList><ConceptList><Concept PreferredConceptYN="Y">'
            f"<ScopeNote>{definition}</ScopeNote><TermList>{terms}</TermList></Concept></ConceptList>"
            "</DescriptorRecord>\n"
        )

    return f"<DescriptorRecordSet>\n{''.join(record(*row) for row in descriptors)}</DescriptorRecordSet>"


def ogg_turtle():
    lines = [
        "@prefix obo: <http://purl.obolibrary.org/obo/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .",
        "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix dc: <http://purl.org/dc/elements/1.1/> .",
        'obo:OGG_2060009606 a owl:Class ; rdfs:label "protein-coding gene of Homo sapiens" .',
    ]
    for symbol, number, name, aliases in GENES:
        others = "".join(f'; obo:IAO_0000118 "{alias}" ' for alias in aliases)
        lines.append(
            f'obo:OGG_{3_000_000_000 + number} a owl:Class ; rdfs:label "{symbol}" ; dc:description "{name}" ; '
            f"rdfs:subClassOf obo:OGG_2060009606 {others}."
        )
    return "\n".join(lines)


def write_ontologies(folder):
    files = {"desc2024.xml": mesh_xml(), "go.obo": GO, "pr.obo": PRO, "ogg.ttl": ogg_turtle()}
    for name, content in files.items():
        (folder / name).write_text(content, encoding="utf-8")
    return [str(folder / name) for name in files]


def papers(count, seed=0):
    chance = random.Random(seed)
    rows = []
    for number in range(count):
        subjects = chance.sample(chance.choice(_THEMES), 3)
        mentioned = [*subjects, *subjects, chance.choice(chance.choice(_THEMES))]
        text = " ".join(chance.choice(_SENTENCES).format(*chance.sample(mentioned, 2)) for _ in range(8))
        title = f"On {subjects[0]} in relation to {subjects[1]}"
        rows.append({"_id": f"{seed}-{number}", "title": title, "text": text, "year": 2000 + number % 20})
    return rows


def write_papers(path, rows):
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows), encoding="utf-8")
    return path


def pubmed_xml(*records):
    return f'<?xml version="1.0"?>\n<PubmedArticleSet>\n{"".join(records)}</PubmedArticleSet>\n'


def article(pmid, title="A title", version=1, inside="", after="", data=""):
    return (
        f'<PubmedArticle><MedlineCitation><PMID Version="{version}">{pmid}</PMID><Article>'
        f"<ArticleTitle>{title}</ArticleTitle>{inside}</Article>{after}</MedlineCitation>"
        f"<PubmedData>{data}</PubmedData></PubmedArticle>\n"
    )
