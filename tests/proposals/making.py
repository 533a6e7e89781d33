"""Made-up reviews for miners. No lexicon has “cardboard” or “velvet”."""

from scoring.language.prepare import parse
from scoring.parsed import Parsed
from tests.making import clauses_of

MEALS = [
    "Breakfast",
    "Lunch",
    "Dinner",
    "Supper",
    "Toast",
    "Soup",
    "Rice",
    "Bread",
    "Cake",
    "Tea",
    "Pasta",
    "Fruit",
]


def corpus(*rows):
    """Each row is a text and then its one clause's polarity, or its stars out of 10, or None."""
    reviews = []
    for place, ((text, label), tree) in enumerate(zip(rows, parse([text for text, _ in rows]), strict=True)):
        clauses = (
            clauses_of(text, f"overall {label}")
            if isinstance(label, str)
            else [{"start": 0, "end": len(text)}]
        )
        stars = label if isinstance(label, int) else None
        reviews.append(Parsed(place, tree, clauses, "Somnex", rating=stars, rating_scale=10))
    return reviews


def each_meal(sentence, label, meals=None):
    return [(sentence.format(meal), label) for meal in MEALS[:meals]]
