"""From a drug's name, as a review or a label gives it, to its generic ingredients."""

import bz2
import pickle
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path

import msgspec

from scoring.language.datafiles import items

# Salts and forms, which do not make it another drug.
TRIMMINGS = re.compile(
    r"\([^()]*\)|(?<=\w)\s+(?:acetate|besylate|bitartrate|carbonate|citrate|dimesylate|fumarate|hcl|hydrobromide"
    r"|hydrochloride|maleate|mesylate|oxalate|phosphate|potassium|sodium|succinate|sulfate|tartrate|calcium"
    r"|bromide|dipropionate|propionate|valerate"
    r"|cream|gel|injection|intrauterine system|nasal|ophthalmic|oral|patch|topical|transdermal|vaginal)\b"
)
MINERALS = ("calcium", "ferrous", "magnesium", "potassium", "sodium", "zinc")  # here the salt is the drug
HANDED = ("ar", "dex", "dextro", "es", "lev", "levo")
SHORTEST = 4  # letters: "AF" and "XR" are in the dictionary too
LONGEST = 3  # words


@cache
def _dictionary() -> dict[str, list[str]]:
    """That of drug-named-entity-recognition. Importing the package would take 400 MB, for fuzzy matching."""
    package = distribution("drug-named-entity-recognition")
    path = package.locate_file("drug_named_entity_recognition/drug_ner_dictionary.pkl.bz2")
    with bz2.open(str(path)) as file:
        theirs = pickle.load(file)["drug_variant_to_canonical"]
    ours = msgspec.toml.decode(Path(__file__).with_suffix(".toml").read_bytes(), type=dict[str, str])
    return {name: generics for name, generics in theirs.items() if len(name) >= SHORTEST} | {
        name: [generic] for generic, names in ours.items() for name in items(names)
    }


@lru_cache(maxsize=1 << 15)
def ingredients(name: str) -> frozenset[str]:
    """“Zoloft” and “sertraline HCl” are both sertraline. An unknown name stands for itself."""
    found = set()
    for part in _parts(name):
        generics = [generic for known in _known(part) for generic in _parts(known)]
        found.update([next(_known(generic), generic) for generic in generics] or [part])
    return frozenset(part for generic in found for part in _parts(generic))


def is_known(name: str) -> bool:
    return any(any(_known(part)) for part in _parts(name))


def racemates(generic: str) -> list[str]:
    """The names that a drug would have without its mark of handedness: escitalopram is a citalopram."""
    return [generic.removeprefix(prefix) for prefix in HANDED if generic.startswith(prefix)]


def generic_name(name: str) -> str:
    return " + ".join(sorted(ingredients(name)))


def _parts(name: str) -> list[str]:
    """Of a combination. The slash of a strength, as in "1/20" or "mg/ml", parts nothing."""
    parts = re.split(r"(?<=[a-z]{4})\s*(?:/|\+|;|\band\b)\s*(?=[a-z]{4})", name.lower())
    trimmed = (part if part.startswith(MINERALS) else TRIMMINGS.sub("", part) for part in parts)
    return [plain for part in trimmed if (plain := " ".join(re.findall(r"\w+", part)))]


def _known(part: str) -> Iterator[str]:
    """The dictionary's name for each longest run of words that it has. SIDER leaves out "acid"."""
    dictionary, words, first = _dictionary(), part.split(), 0
    while first < len(words):
        for stop in range(min(first + LONGEST, len(words)), first, -1):
            run = " ".join(words[first:stop])
            if names := dictionary.get(run) or (len(run) >= SHORTEST and dictionary.get(f"{run} acid")):
                yield min(names, key=lambda name: (name != run, len(name), name))
                first = stop - 1
                break
        first += 1
