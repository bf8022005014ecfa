"""Alpha-beta search, for games too large to solve."""

from strongsolve.solver.search.result import SearchResult as SearchResult
from strongsolve.solver.search.searcher import Searcher as Searcher
from strongsolve.solver.search.searcher import search as search
