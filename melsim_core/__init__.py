"""Melodic similarity and query by humming, for learning and teaching.

The widgets are in `melsim_core.ui`, and the exercise checkers in `melsim_core.course`.
"""

from melsim_core.collection import Collection
from melsim_core.errors import InputError
from melsim_core.features import represent
from melsim_core.io.audio import read_pitch_track, read_sound
from melsim_core.io.export import as_table, write_midi
from melsim_core.io.hums import load_mir_qbsh
from melsim_core.io.load import list_parts, load_collection, load_piece, read_melody, read_piece
from melsim_core.io.queries import load_queries, read_query
from melsim_core.io.typed import format_melody, parse_melody
from melsim_core.melody import Melody
from melsim_core.search import methods as methods
from melsim_core.search.account import Account
from melsim_core.search.catalogue import Catalogue
from melsim_core.search.evaluation import Evaluation, Query, evaluate
from melsim_core.search.experiments import compare, grid, split, sweep
from melsim_core.search.families import all_pairs, evaluate_families
from melsim_core.search.fingerprints import Fingerprints
from melsim_core.search.index import Index
from melsim_core.search.measures import Rank, bootstrap, mrr, rank_of, top_k
from melsim_core.search.method import Method, Option, method
from melsim_core.search.singer import Singer
from melsim_core.search.styles import Styles
from melsim_core.search.themes import find_themes
from melsim_core.search.timing import align_recording
from melsim_core.sound import Sound, synthesise_hum, track_pitch
from melsim_core.table import Table
from melsim_core.track import PitchTrack

__all__ = [
    "Account",
    "Catalogue",
    "Collection",
    "Evaluation",
    "Fingerprints",
    "Index",
    "InputError",
    "Melody",
    "Method",
    "Option",
    "PitchTrack",
    "Query",
    "Rank",
    "Singer",
    "Sound",
    "Styles",
    "Table",
    "align_recording",
    "all_pairs",
    "as_table",
    "bootstrap",
    "compare",
    "evaluate",
    "evaluate_families",
    "find_themes",
    "format_melody",
    "grid",
    "list_parts",
    "load_collection",
    "load_mir_qbsh",
    "load_piece",
    "load_queries",
    "method",
    "mrr",
    "parse_melody",
    "rank_of",
    "read_melody",
    "read_piece",
    "read_pitch_track",
    "read_query",
    "read_sound",
    "represent",
    "split",
    "sweep",
    "synthesise_hum",
    "top_k",
    "track_pitch",
    "write_midi",
]
