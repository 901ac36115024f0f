"""Marking a learner's prediction of one cell."""

from typing import Any

from melsim_core.match.alignment import Step

DIRECTIONS = {
    "match": "diagonal",
    "substitution": "diagonal",
    "insertion": "above",
    "deletion": "left",
    "start": "start",
}
PHRASES = {
    "diagonal": "from the diagonal",
    "above": "from above",
    "left": "from the left",
    "start": "by starting afresh",
}


def judge(alignment: Any, cell: tuple[int, int], text: str, direction: str) -> tuple[bool, str]:
    """Whether the predicted value and predecessor are right, and why."""
    try:
        value = float(text.replace("−", "-").replace(",", "."))
    except ValueError:
        return False, "Type the cell's value as a number, then choose where it comes from."
    ways = alignment.candidates(*cell)
    winners = [way for way in ways if way.best]
    if not winners:
        return False, "No path can reach this cell, so it has no value. Go on to the next."
    best, chosen = winners[0], [way for way in ways if DIRECTIONS[way.kind] == direction]
    goal = "costs, so the lowest" if alignment.costs else "scores, so the highest"

    def gives(way: Step) -> bool:
        return abs(way.total - value) < 0.006  # as a learner would round it

    if not chosen:
        reason = (
            f"This cell cannot be reached {PHRASES[direction]}. It gets its value {_sum(best)}."
        )
    elif chosen[0].best and gives(best):
        others = [_sum(way) for way in winners if way is not chosen[0]]
        tie = f" It is a tie: the same comes {' and '.join(others)}." if others else ""
        return True, f"Right: {_sum(chosen[0])}.{tie}"
    elif gives(best):
        reason = f"The value is right, but you would get it {_sum(best)}, not {_sum(chosen[0])}."
    elif gives(chosen[0]):
        reason = f"Your sum is right, but these are {goal} wins: {_sum(best)}."
    else:
        winner = "" if chosen[0].best else f" And these are {goal} wins: {_sum(best)}."
        reason = f"Check the sum {_sum(chosen[0])}, not {value:g}.{winner}"
    return False, reason


def _sum(way: Step) -> str:
    if way.kind == "start":
        return f"{PHRASES['start']}, at {way.total:g}"
    sign = "−" if way.gain < 0 else "+"
    terms = f"{round(way.total - way.gain, 9):g} {sign} {abs(way.gain):g} = {way.total:g}"
    return f"{PHRASES[DIRECTIONS[way.kind]]} ({way.name or way.kind}: {terms.replace('-', '−')})"
