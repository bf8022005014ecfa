import pytest


@pytest.fixture
def unchecked(monkeypatch):
    """The least of the sampled checks. They take most of a small solve, and find faults by luck."""
    for name in (
        "checks.preflight._QUICK_GAMES",
        "checks.preflight._BRIEF_GAMES",
        "checks.audit.CONTRACT_SECONDS",
        "second_opinion.QUICK_SECONDS",
        "second_opinion._LEAST_PLAIN_SECONDS",
    ):
        monkeypatch.setattr(f"strongsolve.solver.{name}", 0)
