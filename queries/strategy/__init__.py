"""Exact search strategies in PubMed's syntax. `running.run` calls the stages in order."""

from queries.strategy.catalogue import Catalogue
from queries.strategy.detection import is_strategy
from queries.strategy.errors import StrategyError
from queries.strategy.index import StrategyIndex
from queries.strategy.running import Exact, catalogue_of, run

__all__ = ["Catalogue", "Exact", "StrategyError", "StrategyIndex", "catalogue_of", "is_strategy", "run"]
