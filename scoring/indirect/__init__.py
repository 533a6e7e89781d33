"""Indirect opinions, after Noferesti & Shamsfard: “it decreased my vision” has no sentiment word."""
