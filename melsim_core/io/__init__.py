"""Reading melodies and collections."""
