from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from claude_task.model.limits.bills import Bills, Charge, brought_up_to, budget_readings, with_charges
from tests.world import DAY, START

# Each step: seconds since the last, cents, the session, and whether the bills are then brought up to date.
steps = st.lists(
    st.tuples(st.integers(0, DAY // 2), st.integers(1, 500), st.sampled_from("abc"), st.booleans()),
    max_size=25,
)


@given(steps)
def test_every_response_counts_once_however_often_it_is_read_and_in_whose_transcript(steps):
    bills, charges, now = Bills(), [], START
    for number, (seconds, cents, session, is_brought_up) in enumerate(steps):
        now += seconds
        charges.append(Charge(str(number), now, cents / 100, session))
        copies = [charge._replace(session="fork") for charge in charges]
        bills = with_charges(bills, charges + copies)
        if is_brought_up:
            bills = brought_up_to(bills, {}, now)
        spent = budget_readings(bills, {}, now)
        assert spent["month"].used == approx(sum(charge.usd for charge in charges))
        assert spent["day"].used == approx(sum(item.usd for item in charges if item.at // DAY == now // DAY))
