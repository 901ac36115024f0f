"""The colours and signs that every widget and figure shares.

The colours are from Okabe and Ito's set, which people with colour blindness can tell apart.
"""

COLOURS = {
    "query": "#2b8fd6",
    "tune": "#8a8f98",
    "match": "#009e73",
    "substitution": "#e69f00",
    "insertion": "#cc79a7",
    "deletion": "#d55e00",
    "start": "#8a8f98",
}
SIGNS = {"match": "=", "substitution": "≠", "insertion": "+", "deletion": "−"}
HEAT = "viridis"
