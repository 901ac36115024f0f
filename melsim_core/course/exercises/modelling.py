"""Lesson 13: Viterbi, forward, and the counts of a Markov chain."""

from random import Random

from melsim_core.course.exercise import Case, Exercise, Matrix, Slip, Values, notes


def viterbi(start: Values, move: Matrix, fit: Matrix) -> Matrix:
    states = range(len(start))
    V = [[start[s] + fit[0][s] for s in states]]
    for i in range(1, len(fit)):
        V.append([max(V[i - 1][r] + move[r][s] for r in states) + fit[i][s] for s in states])
    return V


def forward(start: Values, move: Matrix, fit: Matrix) -> float:
    states = range(len(start))
    F = [start[s] * fit[0][s] for s in states]
    for i in range(1, len(fit)):
        F = [sum(F[r] * move[r][s] for r in states) * fit[i][s] for s in states]
    return sum(F)


def chance_after(pitches: Values, a: float, b: float) -> float:
    sequels = [pitches[k + 1] for k in range(len(pitches) - 1) if pitches[k] == a]
    return sequels.count(b) / len(sequels)


def log_model(random: Random, size: int) -> Case:
    """Small whole numbers stand in for logarithms, so that a case can be followed by hand."""
    states = 2 + (size > 2)
    start, *rows = (random.choices(range(-5, 0), k=states) for _ in range(states + size + 2))
    return start, rows[:states], rows[states:]


def plain_model(random: Random, size: int) -> Case:
    shares = [[0.5, 0.5], [0.75, 0.25], [0.25, 0.75], [0.9, 0.1]]
    fits = [random.choices([0.25, 0.5, 0.8], k=2) for _ in range(min(size, 3) + 1)]
    return random.choice(shares), random.sample(shares, 2), fits


def tune_and_pair(random: Random, size: int) -> Case:
    pitches = notes(random, 2 * size + 2, 2)
    return pitches, random.choice(pitches[:-1]), random.choice(pitches)


TURNED = "move[r][s] is from the state r before, to the state s now."
EXERCISES = [
    Exercise(
        viterbi,
        log_model,
        [
            "The first row has no move: V[0][s] = start[s] + fit[0][s].",
            "For each s, try every state r before it: V[i - 1][r] + move[r][s]. Keep the most.",
        ],
        [
            Slip("move[r][s]", "move[s][r]", TURNED),
            Slip("max(", "min(", "These are log probabilities, so the highest wins: use max."),
            Slip("max(", "sum(", "Viterbi keeps the likeliest way in: use max."),
            Slip("start[s] + fit[0][s]", "start[s]", "The first note is heard too: add fit[0][s]."),
            Slip("V[i - 1][r]", "V[i - 1][s]", "A path comes from r, so take V[i - 1][r]."),
        ],
        result=lambda V: max(V[-1]),
    ),
    Exercise(
        forward,
        plain_model,
        [
            "It is Viterbi with * in place of +, and sum in place of max.",
            "A path may end in any state, so return the sum of the last row.",
        ],
        [
            Slip("move[r][s]", "move[s][r]", TURNED),
            Slip("[sum(", "[max(", "That is Viterbi's step. Forward adds up all the ways in."),
            Slip("return sum(", "return max(", "A path may end in any state: add them all."),
            Slip("start[s] * fit[0][s]", "start[s]", "The first note is heard too: use fit[0][s]."),
        ],
    ),
    Exercise(
        chance_after,
        tune_and_pair,
        [
            "List every pitch that comes straight after an a.",
            "The answer is the share of that list which is b.",
        ],
        [
            Slip(
                "/ len(sequels)", "/ pitches.count(a)", "A last note has no sequel: leave it out."
            ),
            Slip("/ len(sequels)", "/ (len(pitches) - 1)", "Divide by the moves from a alone."),
        ],
    ),
]
