"""What is a strategy, how it is read, and what is refused."""

from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from queries.strategy import StrategyError, is_strategy
from queries.strategy.dates import period_of
from queries.strategy.errors import Remarks
from queries.strategy.parser import MAX_DEPTH, parse
from queries.strategy.tags import LONG_NAMES, tag_named


@pytest.mark.parametrize(
    "text",
    [
        "Alzheimer disease [AD] and zinc",
        "leukemia [ALL]",
        "physical activity [PA] in children",
        "gold [Au] nanoparticles",
        "what is the OR for smoking",
        "adjusted OR of stroke",
        "odds ratio (OR) of stroke",
        "infection control in the OR",
        "Does aspirin NOT prevent stroke?",
        "In adults, does aspirin NOT prevent stroke?",
        "limit 5 to 10 mg",
        "why is zinc (not copper) toxic",
        "zinc and cancer or diabetes",
        "is benzo[a]pyrene a carcinogen",
        "[18F]FDG uptake and Cr[VI]",
        "[Treatment of asthma in children].",
        "HLA-B*27 and HLA-DRB1*04",
        "a *very* low dose",
        "time in N3 sleep",
        "cancer incidence/mortality in mg/dl",
        "zinc and/ or copper https://example.org/",
        "the #1 cause of death",
        "type 1 or 2 diabetes",
        "safe for a child?",
        "ACNE AND RISK OF PROSTATE CANCER",
        '"zinc oxide" in sunscreen',
        "",
    ],
)
def test_prose_is_a_question(text):
    assert not is_strategy(text)


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("a OR b AND c NOT d", "((a[tw] OR b[tw]) AND c[tw]) NOT d[tw]"),
        ("ex vivo OR in vitro", "((ex[tw] AND vivo[tw]) OR in[tw]) AND vitro[tw]"),
        ("WHO AND zinc", "who[tw] AND zinc[tw]"),
        ("WAS protein AND AN", "was[tw] AND protein[tw] AND an[tw]"),
        ("ZINC AND CANCER", "zinc[tw] AND cancer[tw]"),
        ("(a[ti])AND(b[ti] or c[ti])", "a[ti] AND (b[ti] OR c[ti])"),
        ("a[ti] not (b[ti] and c[ti])", "a[ti] NOT (b[ti] AND c[ti])"),
        ("a[ti] or head and neck[ti]", 'a[ti] OR "head and neck"[ti]'),
        ('"zinc OR copper"[TI]', '"zinc or copper"[ti]'),
        ("zinc\u00a0[TI]\u200b\r\nOR «heart attack» [Title/Abstract]", 'zinc[ti] OR "heart attack"[tiab]'),
        ("'crohn's disease'[ti] OR patients'[ti]", '"crohn s disease"[ti] OR patients[ti]'),
        ("5'-UTR[ti] OR TNF-α[ti]", '"5 utr"[ti] OR "tnf alpha"[ti]'),
        ('"benzo[a]pyrene"[tiab]', '"benzo a pyrene"[tiab]'),
        ('"Is zinc safe?"[ti]', '"is zinc safe"[ti]'),
        ('"exp zinc.mp adj3 #1"[ti]', '"exp zinc mp adj3 1"[ti]'),
        ("stage N3[tiab]", '"stage n3"[tiab]'),
        ("covid 19 AND x", "covid[tw] AND 19[tw] AND x[tw]"),
        ("cardi*", "cardi*[tw]"),
        ("vitamin d*[ti]", '"vitamin d*"[ti]'),
        ('"a b"[Title/Abstract:~2]', '"a b"[tiab:~2]'),
        ('"Neoplasms/DT"[Mesh:NoExp]', '"Neoplasms/drug therapy"[mh:noexp]'),
        ("MESH:D009369[concept]", '"MESH:D009369"[concept]'),
        ("review [PT]", '"review"[pt]'),
        ("2020/02[dp]", "2020/02/01:2020/02/29[dp]"),
        ('"2019/06/30"[Date - Entry] : "3000"[Date - Entry]', "2019/06/30:3000/12/31[edat]"),
        ("(10.1016/S0140-6736(20)30183-5[doi])", '"10.1016/s0140-6736(20)30183-5"[doi]'),
    ],
)
def test_a_strategy_is_read_so(text, reading):
    remarks = Remarks(text)
    assert is_strategy(text)
    assert str(parse(remarks)) == reading


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("a OR b c", "between b and c, so they were joined by AND. Operators apply from left to right"),
        ("a NOT b c", "left to right"),
        ("a[ti] b[ti]", "between a[ti] and b[ti]"),
        ("a AND b or c", "“or” after an untagged word was read as OR"),
        ("zinc or copper[ti]", "zinc or copper[ti] was searched as one phrase"),
        ('"heart attack*"[ti:~2]', "a wildcard cancels the distance"),
        ("*Zinc[mh]", "The * in *Zinc[mh] was ignored. For a major topic only, use [majr]"),
        ("(Zinc[mh]/)", "The / after Zinc[mh] was ignored"),
    ],
)
def test_what_may_surprise_gets_a_note(text, said):
    parse(remarks := Remarks(text))
    assert [said in note for note in remarks.notes] == [True]


def test_a_plain_strategy_gets_no_note():
    parse(remarks := Remarks("zinc oxide AND (a[ti] or b c[ti])"))
    assert remarks.notes == []


@pytest.mark.parametrize(
    ("marked", "said"),
    [
        ("zinc<[tiabb]>", "Did you mean [tiab]?"),
        ("zinc <[tiabb]>", "Did you mean [tiab]?"),
        ("zinc<[xyz]>", "The tags are ti, ab"),
        ("zinc<[>tiab", "never closed"),
        ("zinc <[>tiab", "never closed"),
        ("zinc tiab<]>", "closes no tag"),
        ("Smith J<[1au]>", "not supported. Use [au]"),
        ("<systematic[sb]>", "systematic review[pt]"),
        ("<(>a[ti] OR (b[ti])", "never closed"),
        ("a[ti]<)> OR b[ti]", "closes nothing"),
        ("a[ti] AND <()>", "no term inside"),
        ("a[ti] <OR>", "needs a term after"),
        ("<NOT> a[ti]", "needs a term before"),
        ("a <AND NOT> b", "two operators"),
        ("(a OR b)<[tiab]>", "cannot follow a bracket"),
        ("a[ti]<[ab]>", "no term of its own"),
        ('<">heart attack[ti] OR "zinc"[ti]', "never closed"),
        ('a OR heart<">[ti]', "never closed"),
        ('a OR <""[ti]>', "no letter or digit"),
        ("a[ti] <&> b[ti]", "no operator"),
        ("a[ti]<,> b[ti]", "no operator"),
        ("a[ti] <-b>[ti]", "no operator"),
        ("a[ti] <|> b[ti]", "AND, OR and NOT"),
        ("<car*>", "at least 4 characters"),
        ("<*itis[ti]>", "cannot begin with *"),
        ("<neoplas*[mh]>", "whole name"),
        ('"a b"<[ab:~2]>', "only with [ti], [tiab], [ad]"),
        ('"a b"<[tiab:2]>', "such as ~3"),
        ("<zinc[tiab:~2]>", "two words"),
        ("zinc<[ti:noexp]>", "only with [mh]"),
        ("<Neoplasms/*therapy[mh]>", '"Neoplasms/therapy"[majr]'),
        ("<Neoplasms/*therapy>", '"Neoplasms/therapy"[majr]'),
        ("<Neoplasms/dt>", "needs [mh]"),
        ("a OR <Neoplasms/drug> therapy", "needs [mh]"),
        ("Neoplasms[mh]</dt>", "before the tag"),
        ("<Neoplasms/dt[concept]>", "no subheadings"),
        ("<healing[sh]>", "no such subheading"),
        ("<2021/02/30[dp]>", "no 2021/02/30"),
        ("<2020:2021/13[dp]>", "no 2021/13"),
        ("<2000-2010[dp]>", "2000:2010"),
        ("<2010:2000[dp]>", "ends before it begins"),
        ("2000[dp] <:> 2010[edat]", "same tag"),
        ("<Klingon[la]>", "no such language"),
        ("<PMC12[pmid]>", "a number"),
        ("<nejm[doi]>", "whole DOI"),
        ("zinc<.mp>", "Ovid's"),
        ("(zinc or copper)<.ti,ab.>", "Ovid's"),
        ("<exp Neoplasms/>", "Ovid's"),
        ("zinc[ti] AND Neoplasms</>", "Ovid's"),
        ("heart <adj3> attack", "Ovid's"),
        ("<or/1-5>", "Ovid's"),
        ("<limit 5 to english> language", "Ovid's"),
        ("child<$>", "Ovid's"),
        ("a AND <child?>", "Ovid"),
        ('<"wom#n"[tiab]>', "Ovid"),
        ("<1> OR 2", "line's number"),
        ("<1> or 2", "line's number"),
        ("<#1> or #2", "search history's"),
        ("zinc[ti] AND <#3>", "search history's"),
        ("<1. >a[ti]\n2. b[ti]", "search history's"),
        ("<Search: >zinc[ti]", "Take it out"),
        ("zinc[ti] <Filters: >English", "english[la]"),
        ("zinc[ti] <Sort by: >Most Recent", "Take it out"),
        ("zinc[ti] NOT <hasabstract>", "stored filters"),
        ("zinc<:ti,ab>", "Embase's"),
        ("'zinc'</exp>", "Embase's"),
        ("<MeSH descriptor: [>Zinc] explode all trees", "Cochrane"),
        ("<TITLE-ABS-KEY(>zinc)", "Scopus's"),
        ("a AND heart <W/3> attack", "Scopus's"),
        ("<TS=>(zinc)", "Web of Science's"),
        ("heart <NEAR/3> attack", "Web of Science's"),
        ('(<MH ">Zinc+")', "CINAHL's"),
        ("<TI> zinc OR AB zinc", "CINAHL's"),
        ("a AND heart <N3> attack", "CINAHL's"),
        ('"a b"<~3>', "[tiab:~3]"),
    ],
)
def test_a_fault_is_a_strategy_with_a_message_at_its_place(marked, said):
    text = marked.replace("<", "").replace(">", "")
    assert is_strategy(text)
    with pytest.raises(StrategyError) as raised:
        parse(Remarks(text))
    assert (raised.value.start, raised.value.end) == (marked.index("<"), marked.index(">") - 1)
    assert said in str(raised.value)


def test_the_message_alone_shows_the_place():
    with pytest.raises(StrategyError, match=r"^At line 2, character 8, in 𝛽\[ti\] OR zinc▶\[tx\]◀ OR b: there is no"):
        parse(Remarks("𝛽[ti]\nOR zinc[tx] OR b"))


def test_nodes_keep_their_places():
    text = 'a[ti] AND ("b c"[ab] OR d) NOT e'
    tree = parse(Remarks(text))
    nodes = tree, tree.first, tree.steps[0][1], tree.steps[0][1].first
    assert [text[slice(*node.span)] for node in nodes] == [text, "a[ti]", '("b c"[ab] OR d)', '"b c"[ab]']


def test_only_brackets_make_a_strategy_too_deep():
    assert str(parse(Remarks("(a OR " * MAX_DEPTH + "b" + ")" * MAX_DEPTH))).count("(") == MAX_DEPTH - 1
    assert len(parse(Remarks("a" + " OR b AND c" * 1800)).steps) == 3600
    with pytest.raises(StrategyError, match="nested only"):
        parse(Remarks("(" * 10_000 + "a" + ")" * 9_999))


def test_long_names_are_tags():
    assert all(tag_named(name.upper()) is tag for tag, names in LONG_NAMES.items() for name in names)


@pytest.mark.parametrize(
    ("text", "first"),
    [("last 5 years", date(2019, 3, 31)), ("last 1 month", date(2024, 2, 29)), ("Last 31 days", date(2024, 2, 29))],
)
def test_a_relative_period_ends_today(text, first):
    assert period_of(text, date(2024, 3, 31)) == (first, date(2024, 3, 31))


PIECES = [*"()[]\"'“*/:~#?-,. \n\0ß²", " ", " OR ", " and ", "NOT", "zinc", "2020", "[ti]", "[mh]", "[dp]", "[au]"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_is_parsed_or_refused(text):
    is_strategy(text)
    with suppress(StrategyError):
        assert 0 <= parse(Remarks(text)).span[0] < len(text)
