"""What every benchmark returns."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str = ""
    at_least: float | None = None
    at_most: float | None = None
    note: str = ""

    @property
    def missed(self) -> bool:
        too_low = self.at_least is not None and self.value < self.at_least
        too_high = self.at_most is not None and self.value > self.at_most
        return too_low or too_high

    def __str__(self) -> str:
        bounds = {"≥": self.at_least, "≤": self.at_most}
        target = " ".join(f"{sign} {_round(bound)}" for sign, bound in bounds.items() if bound is not None)
        verdict = ("MISSED" if self.missed else "met") if target else ""
        value = f"{_round(self.value)} {self.unit}"
        return f"{self.name:<64} {value:>18}  {target:<10} {verdict:<6} {self.note}".rstrip()


def _round(number: float) -> str:
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}"
