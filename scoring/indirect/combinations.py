"""The paper's three ways to combine facts from labels with facts from reviews (its 3.1)."""

COMBINATIONS = {
    "opinions_first": "Reviews first, then labels",
    "labels_first": "Labels first, then reviews",
    "agreeing": "Both, dropping contradictions",
}
DEFAULT_COMBINATION = "agreeing"  # the paper's most precise


def with_contexts(way: str) -> str:
    return f"{COMBINATIONS[way]}, with contexts"


def combine(way: str, by_labels: int, by_opinions: int) -> int:
    """Each is 1, -1, or 0 for no answer."""
    if way == "labels_first":
        return by_labels or by_opinions
    if way == "agreeing" and by_labels == -by_opinions:
        return 0
    return by_opinions or by_labels
