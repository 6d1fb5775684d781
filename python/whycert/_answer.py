"""The command's JSON answers, as objects."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from ._errors import UndecidedError

Verdict: TypeAlias = Literal["verified", "refuted", "rejected", "undecided"]


@dataclass(frozen=True, order=True)
class Axiom:
    """A fact, rule or axiom. `number` counts from 1 in source order."""

    number: int
    text: str
    source: str


@dataclass(frozen=True, repr=False)
class Answer:
    """One line of `--json`. `answer[name]` is `answer.fields[name]`.

    The answers of one call share a certificate, in the binary encoding.
    """

    fields: dict[str, Any]
    certificate: bytes | None = field(compare=False)

    @property
    def verdict(self) -> Verdict:
        """`verified` and `refuted` are the kernel's yes and no."""
        verdict: Verdict = self["verdict"]
        return verdict

    @property
    def claim(self) -> str:
        """What the verdict is about."""
        return str(self["claim"])

    def __getitem__(self, name: str) -> Any:
        return self.fields[name]

    def __contains__(self, name: str) -> bool:
        return name in self.fields

    def __bool__(self) -> bool:
        """Whether the answer is yes. An undecided answer raises, so that it never passes for no."""
        if self.verdict == "undecided":
            why = self.fields.get("message") or self.fields.get("finding")
            raise UndecidedError(f"{self.claim}: {why}" if why else self.claim)
        return self.verdict == "verified"

    def __repr__(self) -> str:
        # The finding has the verdict's qualifications, and the goal alone does not.
        is_qualified = self.fields.get("supported_part_only")
        said = self.fields.get("finding", self.claim) if is_qualified else self.claim
        bases = [it for it in ("choices", "assumptions") if self.fields.get(f"rests_on_{it}")]
        basis = f" (rests on {' and '.join(bases)})" if bases else ""
        return f"<{type(self).__name__} {self.verdict}: {said}{basis}>"


class Explanation(Answer):
    """A list of justifications or of repairs."""

    @property
    def sets(self) -> list[list[Axiom]]:
        """The axioms of each set. Each is verified, even if the list is undecided.

        A repair removes them, and may also add the facts that `added` has for it.
        """
        sets = self["repairs" if "repairs" in self else "justifications"]
        return [
            [Axiom(it["number"], it["text"], it["source"]) for it in entries if "number" in it]
            for entries in sets
        ]

    @property
    def added(self) -> list[list[str]]:
        """For each repair, the input facts that it adds."""
        repairs = self.fields.get("repairs", [])
        return [[it["text"] for it in entries if it.get("change") == "add"] for entries in repairs]

    @property
    def complete(self) -> bool:
        """Whether it is verified that there is no other set."""
        return bool(self["complete"])
