"""The deck-builder from the 2013 Solitaire Print and Play Contest. See `moves`, then `rules`."""
