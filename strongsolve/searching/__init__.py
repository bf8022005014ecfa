"""Alpha-beta search, for games too large to solve."""

from strongsolve.searching.result import SearchResult as SearchResult
from strongsolve.searching.searcher import Searcher as Searcher
from strongsolve.searching.searcher import search as search
