"""Alpha-beta search, for games too large to solve."""

from strongsolve.solver.search.result import SearchResult
from strongsolve.solver.search.searcher import Searcher, search

__all__ = ["SearchResult", "Searcher", "search"]
