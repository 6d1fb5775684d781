"""A theory, and the commands about it."""

import os
import warnings
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeAlias

from . import _native
from ._answer import Answer, Axiom, Explanation
from ._arguments import FilePath, listed
from ._errors import InputError, RejectedError, TheoryWarning, UsageError

Goals: TypeAlias = str | Iterable[str]
Method: TypeAlias = Literal["trace", "hst"]
Make: TypeAlias = Literal["fail", "hold"]
Overflow: TypeAlias = Literal["error", "wrap"]
WordSize: TypeAlias = Literal[32, 64]
Logic: TypeAlias = Literal["dl", "el"]
Claimed: TypeAlias = Literal[
    "steps",
    "souffle",
    "nemo",
    "certifying-datalog",
    "relations",
    "taxonomy",
    "justification",
    "repair",
]


@dataclass(frozen=True, kw_only=True)
class Limits:
    """The command's options of the same names, for each call. None is the command's default."""

    timeout: float | None = None
    max_facts: int | None = None
    effort: int | None = None
    ignore_unsupported: bool = False
    no_runaway_check: bool = False
    allow_choices: bool = False
    allow_assumptions: bool = False
    libraries: tuple[str, ...] = ()
    library_dirs: tuple[FilePath, ...] = ()


@dataclass(frozen=True)
class _Source:
    name: str
    text: bytes | None = field(default=None, repr=False)
    facts: Path | None = None
    overflow: Overflow = "error"
    include: tuple[Path, ...] = ()
    macros: tuple[str, ...] = ()
    lenient: bool = False
    logic: Logic = "dl"
    catalog: Path | None = None
    word_size: WordSize = 32
    language: str | None = None

    def read(self) -> _native.Document:
        if self.text is None:
            return _native.Document.load(self.name, self)
        return _native.Document.parse(self.text, self.name, self)


@dataclass(frozen=True, eq=False)
class Theory:
    """A Datalog program or an OWL ontology, from `load` or `parse`. Threads may share it."""

    _source: _Source
    _document: _native.Document = field(repr=False)
    limits: Limits = Limits()

    @staticmethod
    def load(
        path: FilePath,
        *,
        facts: FilePath | None = None,
        overflow: Overflow = "error",
        word_size: WordSize = 32,
        include: FilePath | Iterable[FilePath] = (),
        macros: str | Iterable[str] = (),
        lenient: bool = False,
        logic: Logic = "dl",
        catalog: FilePath | None = None,
        language: str | None = None,
    ) -> "Theory":
        """Read a file in any syntax that the command reads. `facts` is a folder of fact files."""
        folder = None if facts is None else Path(facts).absolute()
        name = str(Path(path).absolute())
        given = [include] if isinstance(include, str | os.PathLike) else include
        folders = tuple(Path(each).absolute() for each in given)
        defined = tuple(listed(macros))
        catalog_file = None if catalog is None else Path(catalog).absolute()
        options = (overflow, folders, defined, lenient, logic, catalog_file, word_size, language)
        return _read(_Source(name, None, folder, *options))

    @staticmethod
    def parse(
        text: str,
        *,
        name: str = "<theory>",
        overflow: Overflow = "error",
        word_size: WordSize = 32,
        lenient: bool = False,
        logic: Logic = "dl",
    ) -> "Theory":
        """Read a program that names no fact files, or an ontology. Citations give `name`."""
        source = _Source(
            name,
            text.encode(),
            overflow=overflow,
            lenient=lenient,
            logic=logic,
            word_size=word_size,
        )
        return _read(source)

    def within(self, limits: Limits) -> "Theory":
        """The same theory under other limits. Nothing is read again."""
        return replace(self, limits=limits)

    @cached_property
    def digest(self) -> str:
        """What certificates call this theory."""
        return self._document.digest()

    def axioms(self) -> list[Axiom]:
        """All facts, rules or logical axioms, in source order."""
        return [Axiom(*axiom) for axiom in self._document.axioms()]

    def prove(self, goal: str, *, limit: int | None = None, depth: int | None = None) -> Answer:
        """Decide a goal. One with variables gets its `answers`, up to `limit`.

        The answer has the `proof` down to `depth`, or `why_not`. With `depth=0` it has neither.
        """
        return self.prove_each([goal], limit=limit, depth=depth)[0]

    def prove_each(
        self, goals: Goals, *, limit: int | None = None, depth: int | None = None
    ) -> list[Answer]:
        """Decide many goals, with one run of the prover and one of the kernel."""
        goals = listed(goals)
        return self._ask("prove", goals=goals, limit=limit, depth=depth) if goals else []

    def consistent(self) -> Answer:
        """Decide whether an ontology is consistent."""
        return self._ask("consistent")[0]

    def model(
        self, *, output_dir: FilePath | None = None, whole: bool = False, stats: bool = False
    ) -> Answer:
        """Compute a program's model, and write its output relations to a folder.

        Unless `whole`, that is just the part that a Soufflé program's outputs need.
        With `stats`, the field `rules` has the time, instances and new facts of each rule.
        """
        return self._ask("model", path=output_dir, whole=whole, stats=stats)[0]

    def classify(
        self,
        *,
        output: FilePath | None = None,
        edges: str | Iterable[str] = (),
        redundant: bool = False,
    ) -> Answer:
        """Classify an ontology, and write the pairs (.tsv) or the taxonomy (.ofn, .ttl, .owl).

        `edges` names the properties whose entailed `A SubClassOf p some B` are wanted too.
        """
        return self._ask("classify", path=output, edges=listed(edges), redundant=redundant)[0]

    def justify(
        self,
        goal: str,
        *,
        all: bool = False,
        smallest: bool = False,
        limit: int | None = None,
        method: Method = "trace",
        laconic: bool = False,
    ) -> Explanation:
        """Find one minimal set of axioms that entails the goal, or all of them."""
        return self.justify_each(
            [goal], all=all, smallest=smallest, limit=limit, method=method, laconic=laconic
        )[0]

    def justify_each(
        self,
        goals: Goals,
        *,
        all: bool = False,
        smallest: bool = False,
        limit: int | None = None,
        method: Method = "trace",
        laconic: bool = False,
    ) -> list[Explanation]:
        """Justify many goals, with one run of the prover and one of the kernel."""
        search = {"all": all, "smallest": smallest, "limit": limit, "method": method}
        goals = listed(goals)
        return self._explain("justify", goals=goals, laconic=laconic, **search) if goals else []

    def repair(
        self,
        goals: Goals,
        *,
        all: bool = False,
        smallest: bool = False,
        limit: int | None = None,
        method: Method = "trace",
        keep: str | Iterable[str | Axiom] = (),
        make: Make | None = None,
        losses: int | None = None,
        apply: FilePath | None = None,
    ) -> Explanation:
        """Find minimal sets of axioms, none of them in `keep`, whose removal ends every goal.

        Through negation, or with `make="hold"`, a repair may also add input facts.
        `apply` is a file for the theory after the first repair.
        """
        if apply is not None and self._source.text is not None:
            raise UsageError("`apply` rewrites a theory's files, and this theory has none")
        search = {"all": all, "smallest": smallest, "limit": limit, "method": method}
        options = {"keep": _kept(keep), "make": make, "losses": losses, "path": apply}
        return self._explain("repair", goals=listed(goals), **options, **search)[0]

    def repair_each(
        self,
        goals: Goals,
        *,
        all: bool = False,
        smallest: bool = False,
        limit: int | None = None,
        method: Method = "trace",
        keep: str | Iterable[str | Axiom] = (),
        make: Make | None = None,
    ) -> list[Explanation]:
        """Repair each goal on its own, with one run of the prover and one of the kernel."""
        search = {"all": all, "smallest": smallest, "limit": limit, "method": method, "make": make}
        goals, keep = listed(goals), _kept(keep)
        return self._explain("repair", goals=goals, each=True, keep=keep, **search) if goals else []

    def debug(
        self,
        *,
        limit: int | None = None,
        since: "Theory | None" = None,
        keep: str | Iterable[str | Axiom] = (),
    ) -> list[Answer]:
        """Find, explain and repair an ontology's unsatisfiable classes.

        The axioms that `since`, an earlier version, lacks are blamed first.
        """
        earlier = None if since is None else since._document
        return self._ask("debug", limit=limit, since=earlier, keep=_kept(keep))

    def diff(self, new: "Theory", *, limit: int | None = None) -> Answer:
        """List the edits that lead to `new`, and what they gain and lose. True if nothing."""
        return self._ask("diff", new=new._document, limit=limit)[0]

    def check(
        self,
        certificate: bytes | FilePath,
        *,
        entails: Goals = (),
        not_entails: Goals = (),
        new_constants: str | Iterable[str] = (),
    ) -> list[Answer]:
        """Return what a certificate proves. It must prove the goals that are named.

        Raises `RejectedError` or `UndecidedError` unless every answer is verified.
        """
        name, claim = _certificate(certificate)
        answers = self._ask(
            "check",
            claim,
            path=name,
            goals=listed(entails),
            not_entails=listed(not_entails),
            new_constants=listed(new_constants),
        )
        for answer in answers:
            if not answer:
                raise RejectedError(answer["message"], answer["reason"], answer.fields.get("step"))
        return answers

    def show(
        self,
        certificate: bytes | FilePath,
        *,
        format: Literal["text", "markdown", "html", "dot", "mermaid"] = "text",
        limit: int | None = None,
        depth: int | None = None,
        unfold: bool = False,
    ) -> str:
        """Check a certificate, and put its proofs, counter-models or sets into words."""
        name, claim = _certificate(certificate)
        options = {"format": format, "limit": limit, "depth": depth, "unfold": unfold}
        return self._call("show", claim, path=name, **options)[1]

    def audit(
        self,
        path: FilePath | None = None,
        *,
        text: str | None = None,
        format: Claimed | None = None,
        goals: Goals = (),
        allow_gaps: bool = False,
        allow_skipped: bool = False,
        allow_empty: bool = False,
        new_constants: str | Iterable[str] = (),
        limit: int | None = None,
    ) -> Answer:
        """Judge someone else's derivation, results or set of axioms, in a file or in `text`."""
        if (path is None) == (text is None):
            raise UsageError("audit takes either a path or `text`")
        name = "<text>" if path is None else os.fspath(path)
        claim = None if text is None else text.encode()
        return self._ask(
            "audit",
            claim,
            path=name,
            format=format,
            goals=listed(goals),
            allow_gaps=allow_gaps,
            allow_skipped=allow_skipped,
            allow_empty=allow_empty,
            new_constants=listed(new_constants),
            limit=limit,
        )[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._source, self.digest, self.limits)

    def _call(
        self, question: str, claim: bytes | None, /, **keywords: object
    ) -> tuple[list[dict[str, Any]], str, bytes | None]:
        return _native.ask(question, self._document, claim, asdict(self.limits) | keywords)

    def _ask(
        self, question: str, claim: bytes | None = None, /, **keywords: object
    ) -> list[Answer]:
        answers, _, certificate = self._call(question, claim, **keywords)
        return [Answer(fields, certificate) for fields in answers]

    def _explain(self, question: str, /, **keywords: object) -> list[Explanation]:
        answers, _, certificate = self._call(question, None, **keywords)
        # An axiom may be in thousands of sets, so it crosses from Rust once.
        for fields in answers:
            name = "repairs" if "repairs" in fields else "justifications"
            if isinstance(sets := fields[name], dict):
                fields[name] = [[sets["axioms"][at] for at in it] for it in sets["positions"]]
        return [Explanation(fields, certificate) for fields in answers]


def _read(source: _Source) -> Theory:
    document = source.read()
    for message in document.warnings():
        warnings.warn(message, TheoryWarning, stacklevel=3)
    return Theory(source, document)


def _restore(source: _Source, digest: str, limits: Limits) -> Theory:
    theory = Theory(source, source.read(), limits)
    if theory.digest != digest:
        raise InputError(f"{source.name}: the theory has changed since it was read", source.name)
    return theory


def _certificate(certificate: bytes | FilePath) -> tuple[str, bytes | None]:
    if isinstance(certificate, bytes):
        return "<certificate>", certificate
    return os.fspath(certificate), None


def _kept(keep: str | Iterable[str | Axiom]) -> list[str]:
    axioms = [keep] if isinstance(keep, str) else keep
    return [it.text if isinstance(it, Axiom) else it for it in axioms]
