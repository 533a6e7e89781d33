"""FactNet: polar facts from drug labels. What a drug is for is positive, and what it warns of negative."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from scoring.indirect.drugs import ingredients, is_known, racemates
from scoring.indirect.knowledge import Fact
from scoring.indirect.listing import Listing, plain
from scoring.indirect.statements import Statement, as_patients_spell, in_prose, in_term, sentences


class Drug(NamedTuple):
    """What the loaded files say of one of the study's drugs."""

    generic: str
    classes: tuple[str, ...] = ()
    labelled: bool = False  # a list of side effects is loaded for every ingredient


class Formulary:
    """All the loaded files. SIDER's are joined by their code."""

    def __init__(self, listings: Iterable[tuple[str, Listing]]) -> None:
        """Each listing comes with its file's name."""
        self._listings: dict[str, dict[str, tuple[str, Listing]]] = defaultdict(dict)
        self._keys: dict[frozenset[str], set[str]] = defaultdict(set)
        self._brands: dict[str, frozenset[str]] = {}
        self._said: dict[tuple[str, int], list[Statement]] = {}
        names = []
        for source, listing in listings:
            known = self._listings[listing.key]
            slot = "label" if listing.prose else str(len(known))
            if slot not in known or listing.dated >= known[slot][1].dated:  # only a drug's newest label
                known[slot] = source, listing
            if listing.name:
                names.append((listing.name, listing.key))
                self._brands |= dict.fromkeys(map(_spelling, listing.brands), ingredients(listing.name))
        for name, key in names:  # SIDER names a few drugs by a brand
            brand = None if is_known(name) else self._brands.get(_spelling(name))
            self._keys[brand or ingredients(name)].add(key)

    def drug(self, name: str) -> Drug:
        parts = self._ingredients(name)
        listed = list(self._about(parts))
        covered = {part for whose, _, listing in listed if listing.harms for part in whose}
        classes = sorted({each for _, _, listing in listed for each in listing.classes})
        return Drug(" + ".join(sorted(parts)), tuple(classes), bool(parts) and covered == parts)

    def facts(self, drug: Drug) -> list[Fact]:
        """Needs the parser. Labels list weight loss as a side effect of slimming pills: the use counts."""
        found: dict[tuple[str, str], Fact] = {}
        listed = list(self._about(frozenset(drug.generic.split(" + "))))
        for sign in (1, -1):
            for _, source, listing in listed:
                texts = listing.uses if sign > 0 else listing.harms
                for verb, change, entity, wording in self._statements(texts, sign, listing.prose):
                    fact = Fact(drug.generic, verb, change, entity, sign, basis=source, wording=wording)
                    found.setdefault((change, entity.name), fact)
        return list(found.values())

    def _ingredients(self, name: str) -> frozenset[str]:
        """A label teaches us the brands that the dictionary lacks."""
        parts = ingredients(name)
        return parts if parts in self._keys else self._brands.get(_spelling(name), parts)

    def _about(self, parts: frozenset[str]) -> Iterator[tuple[frozenset[str], str, Listing]]:
        """The listings of a drug and, for a combination, of each ingredient."""
        for whose in dict.fromkeys([parts, *(frozenset([part]) for part in sorted(parts))]):
            found = self._filed(whose)
            if len(whose) == 1 and not any(listing.harms for _, listing in found):
                found += self._as_isomer(*whose)
            yield from ((whose, source, listing) for source, listing in found)

    def _filed(self, parts: frozenset[str]) -> list[tuple[str, Listing]]:
        return [each for key in sorted(self._keys.get(parts, ())) for each in self._listings[key].values()]

    def _as_isomer(self, generic: str) -> Iterator[tuple[str, Listing]]:
        """SIDER files a stereoisomer's labels under its compound, and gives it no name of its own."""
        for name in racemates(generic):
            for key in sorted(self._keys.get(frozenset([name]), ())):
                if any(listing.isomers for _, listing in self._listings[key].values()):
                    for source, listing in self._listings[key].values():
                        yield f"{source} (with {name})", listing

    def _statements(self, texts: Sequence[str], sign: int, prose: bool) -> Iterator[Statement]:
        from scoring.language.prepare import parse  # only workers need the language engine

        texts = [
            piece for text in texts for piece in (sentences(text) if prose else [as_patients_spell(text)])
        ]
        new = [text for text in dict.fromkeys(texts) if (text, sign) not in self._said]
        for tree in parse(new) if new else ():
            self._said[tree.text, sign] = list((in_prose if prose else in_term)(tree, sign))
        for text in texts:
            yield from self._said[text, sign]


def _spelling(brand: str) -> str:
    return plain(brand.replace("-", " "))
