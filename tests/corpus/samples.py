"""One made-up paper as each database would export it."""

import ctypes
import io

import pypdfium2 as pdfium
from openpyxl import Workbook

from corpus.paper import Skipped
from corpus.reading import VENDORS_COLUMNS, read_source
from corpus.sources import sources_in

TITLE = "Zinc & TNF-α in Müller cells"
ABSTRACT = "Zinc lowered it by 5% (p<0.05). It was safe."

SAMPLES = {
    "Embase RIS": f"""TY  - JOUR
Y1  - 2021
JF  - Metal Biology
VL  - 7
SP  - 10
EP  - 19
IS  -
C5  - 123456
DB  - Embase
DO  - http://dx.doi.org/10.1000/ZN.1
A1  - Ångström, J.-P.
A1  - de la Cruz, M.
T1  - Zinc &amp; <i>TNF-α</i> in Müller cells
KW  - zinc blood level
N2  - {ABSTRACT}
ER  -
""",
    "Cochrane RIS": f"""Record #1 of 1
Provider: John Wiley & Sons, Ltd.

TY  -  JOUR
AN  -  CN-00000001
AU  -  Ångström, JP
AU  -  de la Cruz, M
TI  -  {TITLE}
JA  -  Metal Biology
PY  -  2021
VL  -  7
SP  -  10-19
C3  -  EMBASE 99,PUBMED 123456
DO  -  10.1000/zn.1
AB  -  Zinc lowered it by 5%
(p<0.05). It was safe.
ER  -
https://link.example/1
""",
    "MEDLINE": f"""
PMID- 123456
OWN - NLM
VI  - 7
DP  - 2021 Oct-Dec
TI  - Zinc &
      TNF-α in Müller cells
PG  - 10-19
LID - 10.1000/zn.1 [doi]
AB  - {ABSTRACT}
FAU - Ångström, Jean-Pierre
AU  - Ångström JP
FAU - de la Cruz, Maria
AU  - de la Cruz M
JT  - Metal Biology
MH  - Zinc/*adverse effects/blood
RN  - J41CSQ7QDS (Zinc)
""",
    "Web of Science": f"""FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Ångström, JP
   de la Cruz, M
TI Zinc &
   TNF-α in Müller cells
SO Metal Biology
AB {ABSTRACT}
CR Other A, 1986, J, V83, P8589, DOI 10.1000/cited
PY 2021
VL 7
BP 10
EP 19
DI 10.1000/zn.1
PM 123456
ER

EF""",
    "EndNote text": f"""%0 Journal Article
%A Ångström, Jean-Pierre
%A Maria de la Cruz
%T {TITLE}
%J Metal Biology
%D 2021
%V 7
%P 10-19
%R doi:10.1000/zn.1
%M 123456
%W NLM
%X {ABSTRACT}
""",
    "EndNote XML": """<?xml version="1.0" encoding="UTF-8"?><xml><records><record><rec-number>4</rec-number>
<ref-type name="Journal Article">17</ref-type><contributors><authors><author><style>Ångström, J. P.</style></author>
<author>de la Cruz, M.</author></authors><secondary-authors><author>Editor, A.</author></secondary-authors>
</contributors><titles><title><style>Zinc &amp; </style><style face="italic">TNF-α</style><style> in Müller cells
</style></title><secondary-title>Metal Biology</secondary-title></titles><pages>10-19</pages><volume>7</volume>
<dates><year>2021</year></dates><accession-num>123456</accession-num>
<abstract>Zinc lowered it by 5% (p&lt;0.05). It was safe.</abstract>
<electronic-resource-num>10.1000/zn.1</electronic-resource-num>
<remote-database-provider>NLM</remote-database-provider></record></records></xml>""",
    "BibTeX": r"""% A comment
@string{mb = "Metal " # {Biology}}
@Article{key,
  author = {{\AA}ngstr{\"o}m, Jean-Pierre and Maria de la Cruz and others},
  title = "{Zinc} \& {TNF}-$\alpha$ in
           \textit{M\"{u}ller} cells",
  journal = mb, year = 2021, volume = {7}, pages = {10--19},
  funding_text 1={one}, funding_text 1={two},
  doi = {10.1000/zn.1}, note = {PMID: 123456},
  abstract = {Zinc lowered it by 5% (p$<$0.05). It was safe.}
}""",
    "PubMed CSV": f"""PMID,Title,Authors,Citation,Journal/Book,Publication Year,DOI,Abstract
"123456","{TITLE}","Ångström JP, de la Cruz M.","Met Biol. 2021 Oct;7(2):10-19. doi: x.","Metal Biology","2021",\
"10.1000/zn.1","{ABSTRACT}"
""",
    "Scopus with semicolons": f"""My search;;;

Authors;Title;Year;Source title;Volume;Page start;Page end;DOI;PubMed ID;Abstract
"Ångström, J.-P., de la Cruz, M.";{TITLE};2021;Metal Biology;7;10;19;10.1000/zn.1;123456.0;{ABSTRACT}
;;;
""",
    "Web of Science TSV": f"""PT\tAU\tTI\tSO\tPY\tVL\tBP\tEP\tDI\tPM\tAB\tFX
J\tÅngström, JP; de la Cruz, M\t{TITLE}\tMetal Biology\t2021\t7\t10\t19\t10.1000/zn.1\t123456\t{ABSTRACT}\t"Thanks
""",
    "JSON Lines": f"""{{"pmid": 123456, "title": "{TITLE}", "text": "{ABSTRACT}", "metadata": {{"year": 2021, \
"authors": ["Jean-Pierre Ångström", {{"name": "de la Cruz M"}}], "journal": "Metal Biology", "volume": 7, \
"pages": "10-19", "doi": "10.1000/zn.1"}}}}""",
    "JATS": """<!DOCTYPE article SYSTEM "JATS.dtd"><article><front><journal-meta><journal-title-group>
<journal-title>Metal Biology</journal-title></journal-title-group></journal-meta><article-meta>
<article-id pub-id-type="pmid">123456</article-id><article-id pub-id-type="doi">10.1000/zn.1</article-id>
<title-group><article-title>Zinc &amp; <italic>TNF-&alpha;</italic> in Müller cells<xref>*</xref></article-title>
</title-group><contrib-group><contrib contrib-type="author"><name><surname>Ångström</surname>
<given-names>Jean-Pierre</given-names></name></contrib><contrib contrib-type="author"><name>
<surname>de la Cruz</surname><given-names>M</given-names></name></contrib><contrib contrib-type="editor"><name>
<surname>Editor</surname></name></contrib></contrib-group><pub-date><year>2021</year></pub-date><volume>7</volume>
<fpage>10</fpage><lpage>19</lpage><abstract abstract-type="teaser"><p>Read this.</p></abstract>
<abstract><p>Zinc lowered it by 5% (p&lt;0.05).
It was safe.</p></abstract></article-meta></front><body><sec><title>Methods</title><p>We used cadmium.</p>
<sec><title>Mice</title><p>Ten.</p><table-wrap><table><tr><td>dose</td><td>5</td></tr></table></table-wrap></sec></sec>
</body><back><ref-list><ref><article-title>Insulin</article-title></ref></ref-list></back></article>""",
    "HTML": """<!DOCTYPE html><html><head><title>Publisher's site</title>
<meta name="citation_title" content="Zinc &amp; TNF-α in Müller cells"><meta name="citation_pmid" content="123456">
<meta name="citation_author" content="Jean-Pierre Ångström"><meta name="citation_author" content="de la Cruz, M">
<meta name="citation_journal_title" content="Metal Biology"><meta name="citation_date" content="2021/10/03">
<meta name="citation_volume" content="7"><meta name="citation_firstpage" content="10">
<meta name="citation_lastpage" content="19"><meta name="citation_doi" content="10.1000/zn.1"></head>
<body><nav>Menu</nav><article><h2>Abstract</h2><p>Zinc lowered it by 5% (p&lt;0.05). It was <b>safe</b>.</p>
<h2>What we did</h2><p>We used cadmium.<script>track()</script></p><h2>References</h2><p>Insulin.</p></article>""",
}


def read_all(tmp_path, content, name="papers", columns=VENDORS_COLUMNS):
    """The records, with any that were skipped."""
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    reads = (read for source in sources_in([tmp_path / name]) for read in read_source(source, columns))
    return [read if isinstance(read, Skipped) else read.record for read in reads]


def workbook(**sheets):
    book, content = Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def pdf(*lines):
    """One page, from pairs of a type size and a text."""
    document, content = pdfium.PdfDocument.new(), io.BytesIO()
    page = document.new_page(600, 800)
    for number, (size, text) in enumerate(lines):
        line = pdfium.raw.FPDFPageObj_NewTextObj(document, b"Helvetica", size)
        encoded = ctypes.create_string_buffer(f"{text}\0".encode("utf-16-le"))
        pdfium.raw.FPDFText_SetText(line, ctypes.cast(encoded, ctypes.POINTER(pdfium.raw.FPDF_WCHAR)))
        pdfium.raw.FPDFPageObj_Transform(line, 1, 0, 0, 1, 50, 750 - 30 * number)
        pdfium.raw.FPDFPage_InsertObject(page, line)
    page.gen_content()
    document.save(content)
    return content.getvalue()
