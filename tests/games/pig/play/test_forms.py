import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pegboard.games.pig.play.forms import filled_in

NUMBER = st.integers(-(2**63) + 1, 2**63 - 1) | st.integers(-101, 101)


@given(st.lists(st.tuples(NUMBER, NUMBER), max_size=5))
def test_a_form_is_filled_in_as_python_would_fill_it(rows):
    form, numbers = '{"a":%d,"é":[%d]}', np.array(rows, np.int64).reshape(-1, 2)
    assert filled_in(form, numbers) == ",".join(form % row for row in rows)
