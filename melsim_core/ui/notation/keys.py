"""A melody's likely key, and how its notes are spelled there."""

from typing import NamedTuple

import numpy as np

# How often a tune is on each semitone above its key note: the triad, the scale, and the rest.
MAJOR = (19, 0.2, 13, 0.2, 19, 10, 0.6, 19, 0.2, 9, 0.6, 6)
MINOR = (19, 0.3, 13, 19, 0.3, 13, 0.3, 19, 4, 1.5, 6, 3)
ENDING = 4  # the log of how much likelier a key is if the tune ends on its key note
OPENING = 0.75  # or if it is a fragment, which may end anywhere, and starts on that note
WHOLE_TUNE = 20  # notes; fewer are taken for a fragment
EACH_SIGN = 0.25  # the log of how much less likely a key is for each sharp or flat
EVIDENCE = 30  # notes' worth at most, since a long tune repeats itself


class Spelled(NamedTuple):
    letter: str
    sharps: int  # negative for flats
    octave: int


class Key(NamedTuple):
    sharps: int  # in the signature; negative for flats
    minor: bool

    def spell(self, pitch: int) -> Spelled:
        """The name that lies nearest to the key on the line of fifths.

        >>> Key(-3, minor=False).spell(68), Key(0, minor=True).spell(68)
        (Spelled(letter='a', sharps=-1, octave=4), Spelled(letter='g', sharps=1, octave=4))
        """
        flattest = self.sharps - 3 + self.minor
        fifths = flattest + (7 * pitch - flattest) % 12
        sharps, letter = divmod(fifths + 1, 7)
        return Spelled("fcgdaeb"[letter], sharps, (pitch - sharps) // 12 - 1)

    def signed(self, letter: str) -> int:
        """What the signature does to a letter."""
        return (self.sharps + 6 - "fcgdaeb".index(letter)) // 7

    def __str__(self) -> str:
        letter, sharps, _ = self.spell(7 * self.sharps + 9 * self.minor)
        return f"{letter.upper()}{('', '♯', '♭')[sharps]} {'minor' if self.minor else 'major'}"


def in_tune(pitches: np.ndarray) -> np.ndarray:
    """The nearest keys of the piano, once a singer's overall sharpness is taken away."""
    sharpness = np.angle(np.exp(2j * np.pi * pitches).sum()) / (2 * np.pi)
    return np.floor(pitches - round(sharpness, 6) + 0.5).astype(int)


def find_key(pitches: np.ndarray) -> Key:
    """The key in which these whole pitches are likeliest.

    >>> print(find_key(np.array([62, 64, 65, 67, 69, 70, 69, 61, 62])))
    D minor
    """
    counts = np.bincount(pitches % 12, minlength=12) * min(1, EVIDENCE / len(pitches))
    weight, hint = (ENDING, pitches[-1]) if len(pitches) >= WHOLE_TUNE else (OPENING, pitches[0])

    def likelihood(key: Key) -> float:
        tonic, shares = (7 * key.sharps + 9 * key.minor) % 12, MINOR if key.minor else MAJOR
        notes = counts @ np.log(np.roll(shares, tonic) / sum(shares))
        return notes + weight * (hint % 12 == tonic) - EACH_SIGN * abs(key.sharps)

    return max((Key(n, minor) for minor in (False, True) for n in range(-6, 7)), key=likelihood)
