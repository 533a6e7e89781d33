"""The learners by name. Importing this loads nothing heavy, so pages can list them."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, NamedTuple

from annotation.errors import Refusal

if TYPE_CHECKING:
    from scoring.learners.method import Method

ENCODER = "FacebookAI/roberta-large"


class Learner(NamedTuple):
    description: str
    maker: str  # the module and the name of what makes its Method
    needs_gold: bool = True
    extra: tuple[str, ...] = ()  # packages beyond the default install

    @property
    def installed(self) -> bool:
        return all(map(find_spec, self.extra))


LEARNERS = {
    "linear": Learner(
        "Learns in seconds from words, the rules' reading, medical terms and neighbouring clauses",
        "scoring.learners.linear:Linear",
    ),
    "neural": Learner(
        "A pretrained encoder, fine-tuned on whole reviews: the most accurate, and the slowest",
        "scoring.learners.neural.method:Neural",
        extra=("torch", "transformers"),
    ),
    "svm1": Learner("Na & Kyaing's SVM-1: words and negation", "scoring.learners.papers.na_kyaing:svm1"),
    "svm2": Learner(
        "Na & Kyaing's SVM-2: words, negation and signed dependencies",
        "scoring.learners.papers.na_kyaing:svm2",
    ),
    "mondal": Learner(
        "Mondal et al.'s sum of concept polarities, which needs no gold",
        "scoring.learners.papers.mondal:Sum",
        needs_gold=False,
    ),
    "mondal-nb": Learner(
        "Mondal et al.'s Naive Bayes on that sum", "scoring.learners.papers.mondal:naive_bayes"
    ),
    "mondal-svm": Learner("Mondal et al.'s SVM on that sum", "scoring.learners.papers.mondal:svm"),
    "khoo": Learner(
        "Khoo et al.'s stepwise logistic regression on general features",
        "scoring.learners.papers.khoo:Regression",
    ),
    "khoo-general": Learner(
        "Khoo et al.'s SVM on general features", "scoring.learners.papers.khoo:svm_general"
    ),
    "khoo-words": Learner(
        "Khoo et al.'s SVM on unigrams and bigrams", "scoring.learners.papers.khoo:svm_words"
    ),
    "khoo-weighted": Learner(
        "Khoo et al.'s SVM on unigrams and bigrams, with rare ones weighted up",
        "scoring.learners.papers.khoo:svm_weighted",
    ),
    "khoo-both": Learner(
        "Khoo et al.'s SVM on unigrams, bigrams and general features",
        "scoring.learners.papers.khoo:svm_both",
    ),
    "vote-switch": Learner(
        "SentiHealth's vote-switch, with terms weighted by tf × idf × probability",
        "scoring.induction.voting:VoteSwitch",
    ),
    "vote-switch-tfidf": Learner("Vote-switch with plain tf × idf", "scoring.induction.voting:Plain"),
    "vote-switch-delta": Learner("Vote-switch with delta tf-idf", "scoring.induction.voting:Delta"),
    "vote-switch-mi": Learner(
        "Vote-switch with tf × idf × mutual information", "scoring.induction.voting:Information"
    ),
}


def require(name: str) -> Learner:
    if name not in LEARNERS:
        raise Refusal(f"There is no learner called “{name}”. Choose one of: {', '.join(LEARNERS)}.")
    if not LEARNERS[name].installed:
        raise Refusal(
            f"“{name}” needs an optional extra. In the project's folder, run: pip install '.[neural]'"
        )
    return LEARNERS[name]


def method(name: str, options: dict[str, Any]) -> "Method":
    module, maker = require(name).maker.split(":")
    return getattr(import_module(module), maker)(**options)
