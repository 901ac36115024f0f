"""From a melody, which has only pitches and times, to a stave."""
