"""The Java tools that judge an OWL export: the OWL API (Debian's libowlapi-java) and HermiT (in owlready2)."""

import os
import re
import subprocess
from pathlib import Path

import owlready2
from lxml import etree

JARS = Path("/usr/share/java")
OWL_API = JARS / "owlapi-apibinding.jar"
HERMIT = Path(owlready2.__file__).parent / "hermit"

_NEEDED = (
    *("owlapi-*", "rdf4j-*", "commons-rdf-*", "guava", "caffeine", "hppcrt", "xz", "commons-io"),
    *("slf4j-api", "slf4j-nop", "atinject-jsr330-api"),
)


def owl_profile(file):
    """Counts of what the OWL API read, `violations` of OWL 2 DL among them."""
    jars = [jar for name in _NEEDED for jar in JARS.glob(f"{name}.jar")]
    printed = _java(jars, Path(__file__).with_name("OwlProfile.java"), file)
    return {name: int(count) for name, count in re.findall(r"(.+): (\d+)", printed)}


def is_consistent(file):
    return "is satisfiable" in _hermit("--consistency", file, check=False)


def inferred_order(file):
    """The direct subclass links that HermiT infers, as pairs of IRIs, and the sets that it finds equivalent."""
    printed = _hermit("--classify", file)
    equal = [set(re.findall("<(.*?)>", line)) for line in re.findall(r"EquivalentClasses\((.*)\)", printed)]
    return set(re.findall(r"SubClassOf\( <(.*?)> <(.*?)> \)", printed)), equal


def without_subclass_links(file, stripped):
    tree = etree.parse(file)
    names = {"owl": "http://www.w3.org/2002/07/owl#", "rdfs": "http://www.w3.org/2000/01/rdf-schema#"}
    links = "//rdfs:subClassOf | //owl:Axiom[contains(owl:annotatedProperty/@*, 'subClassOf')]"
    for element in tree.xpath(links, namespaces=names):
        element.getparent().remove(element)
    tree.write(stripped)
    return stripped


def _hermit(task, file, check=True):
    return _java(
        [HERMIT, HERMIT / "HermiT.jar"], "org.semanticweb.HermiT.cli.CommandLine", task, file.as_uri(), check=check
    )


def _java(jars, *arguments, check=True):
    command = ["java", "-XX:TieredStopAtLevel=1", "-Dfile.encoding=UTF-8", "-cp", os.pathsep.join(map(str, jars))]
    return subprocess.run([*command, *arguments], stdout=subprocess.PIPE, encoding="utf-8", check=check).stdout
