"""Which human gene a PRO term stands for, from what every format and extract of PRO keeps.

PRO's short label would say it, but OWL marks that label only in an axiom, which extracts drop.
"""

import re
from dataclasses import replace

from ontology.terms import Term

_SYMBOL = r"[A-Z][A-Z0-9-]*(?:orf\d+)?"
_OF_ANY_SPECIES = re.compile(rf"translation product of the human ({_SYMBOL}) gene")
_HUMAN_SHORT_LABEL = re.compile(rf"h({_SYMBOL})")


def with_gene_symbols(terms: list[Term]) -> list[Term]:
    symbols = {term.id: found[1] for term in terms if (found := _OF_ANY_SPECIES.search(term.definition))}

    def symbol(term: Term) -> str:
        if not term.label.endswith("(human)"):
            return symbols.get(term.id, "")
        # Other names look like the short label: KCNH2's protein is hKCNH2, and also hERG.
        candidates = {found[1] for found in map(_HUMAN_SHORT_LABEL.fullmatch, term.synonyms) if found}
        confirmed = candidates & {symbols.get(parent) for parent in term.parents} or candidates & set(term.aliases)
        if not confirmed and "encoded in the genome of human" in term.definition:
            confirmed = candidates
        return min(confirmed) if len(confirmed) == 1 else ""

    return [replace(term, symbol=gene) if (gene := symbol(term)) else term for term in terms]
