from hypothesis import given
from hypothesis import strategies as st

from strongsolve.solver.passes.heap import pop, push


@given(st.lists(st.none() | st.tuples(st.integers(0, 5), st.integers(-1, 5)), min_size=20))
def test_pop_always_gives_the_least(steps):
    heap, held = [], []
    for item in steps:
        if item:
            push(heap, item)
            held = sorted([*held, item])
        elif held:
            assert pop(heap) == held.pop(0)
    assert [pop(heap) for _ in held] == held
