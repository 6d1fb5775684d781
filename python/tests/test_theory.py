import pickle
from pathlib import Path

import pytest
from conftest import EXAMPLES, ONTOLOGY, PROGRAM, command, lines

import whycert
from whycert import Explanation, Limits, Theory

DEAN = "Dean SubClassOf Researcher"


def numbers(explanation: Explanation) -> list[list[int]]:
    return sorted(sorted(axiom.number for axiom in axioms) for axioms in explanation.sets)


def test_a_batch_has_an_answer_for_each_goal_in_order(program: Theory) -> None:
    answers = program.prove_each(["person(erin)", "person(mit)", "person(erin)"])
    assert [bool(it) for it in answers] == [True, False, True]
    assert answers[0]["depth"] == 2
    assert answers[0]["theory"] == program.digest
    assert program.prove("grandAdvisor(alice, X)")["count"] == 2
    assert program.prove_each([]) == []


def test_answers_and_certificates_are_the_commands(ontology: Theory, tmp_path: Path) -> None:
    cert = tmp_path / "dean.cert"
    (printed,) = lines(command("justify", ONTOLOGY, DEAN, "--all", "--json", "--cert", cert).stdout)
    answer = ontology.justify(DEAN, all=True)
    assert answer.fields | {"seconds": None} == printed | {"seconds": None}
    assert answer.certificate == cert.read_bytes()
    assert ontology.check(cert)[0].verdict == "verified"


def test_the_command_has_its_exit_statuses() -> None:
    goals = ["person(erin)", "person(mit)", "person("]
    assert [command("prove", PROGRAM, goal).returncode for goal in goals] == [0, 1, 2]
    version = f"{whycert.__version__} (certificate format {whycert.FORMAT_VERSION})"
    assert command("--version").stdout == f"whycert {version}\n"


def test_justifications_and_repairs(ontology: Theory) -> None:
    found = ontology.justify(DEAN, all=True)
    assert (numbers(found), found.complete) == ([[1, 8], [4, 5, 8], [5, 9]], True)
    assert [bool(it) for it in ontology.justify_each([DEAN, "Person SubClassOf Dean"])] == [1, 0]
    assert numbers(ontology.repair(DEAN, all=True)) == [[1, 4, 9], [1, 5], [5, 8], [8, 9]]
    kept = ontology.repair(DEAN, all=True, keep=[ontology.axioms()[4], "Dean SubClassOf Professor"])
    assert numbers(kept) == [[1, 4, 9]]
    each = ontology.repair_each(["Dean SubClassOf Professor", "Researcher SubClassOf Person"])
    assert [numbers(it) for it in each] == [[[8]], [[3]]]


def test_a_repair_is_applied_to_a_copy(program: Theory, tmp_path: Path) -> None:
    assert program.repair("person(erin)", apply=tmp_path / "repaired.dl")
    assert not Theory.load(tmp_path / "repaired.dl").prove("person(erin)")
    with pytest.raises(whycert.InputError, match="never overwrites"):
        program.repair("person(erin)", apply=PROGRAM)
    with pytest.raises(whycert.UsageError):
        Theory.parse("p(a).").repair("p(a)", apply=tmp_path / "other.dl")


def test_whole_theories(program: Theory, ontology: Theory, tmp_path: Path) -> None:
    assert program.model(output_dir=tmp_path)["relations"]["person"] == 5
    assert len((tmp_path / "person.csv").read_text().splitlines()) == 5
    assert len(ontology.classify()["unsatisfiable"]) == 2
    assert ontology.consistent()
    assert ontology.debug()[0].verdict == "refuted"


def test_text_reads_as_a_file_does(program: Theory, ontology: Theory) -> None:
    for path, theory in [(PROGRAM, program), (ONTOLOGY, ontology)]:
        text = "\ufeff" + path.read_text().replace("\n", "\r\n")
        assert Theory.parse(text).digest == theory.digest


def test_check_raises_unless_the_certificate_proves_the_goal(program: Theory) -> None:
    cert = program.prove("person(erin)").certificate
    assert cert is not None
    assert program.check(cert, entails="person(erin)")[0]
    assert "student(erin)" in program.show(cert)
    for theory, bad, reason in [
        (program, cert, "goal-not-proved"),
        (program, cert[:-3], "malformed"),
        (Theory.parse("person(bob)."), cert, "wrong-theory"),
    ]:
        with pytest.raises(whycert.RejectedError) as raised:
            theory.check(bad, entails="person(bob)")
        assert pickle.loads(pickle.dumps(raised.value)).reason == reason
    with pytest.raises(whycert.RejectedError):
        program.show(cert[:-3])


def test_audits(program: Theory, ontology: Theory) -> None:
    assert program.audit(EXAMPLES / "audit/steps.txt", goals="person(erin)")
    wrong = program.audit(text="student(erin)\nprofessor(erin)")
    assert (wrong.verdict, wrong["step"]) == ("rejected", 2)
    padded = (
        "Dean SubClassOf Professor\nProfessor SubClassOf Researcher\nStudent SubClassOf Researcher"
    )
    assert (
        ontology.audit(text=padded, format="justification", goals=DEAN)["reason"] == "not-minimal"
    )


def test_a_new_constant_must_be_named(program: Theory) -> None:
    cert = program.model().certificate
    assert cert is not None
    with pytest.raises(whycert.Error, match="zed"):
        program.check(cert, not_entails="person(zed)")
    assert program.check(cert, not_entails="person(zed)", new_constants="zed")[0]


def test_bad_input_raises_with_its_place(program: Theory, tmp_path: Path) -> None:
    with pytest.raises(whycert.InputError) as raised:
        Theory.parse("p(a).\nq(b) :- ) .", name="rules.dl")
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.file, error.line, str(error)) == ("rules.dl", 2, str(raised.value))
    with pytest.raises(whycert.InputError):
        Theory.load(tmp_path / "missing.dl")
    with pytest.raises(whycert.InputError):
        program.prove("--help")
    with pytest.raises(whycert.UsageError, match="limit"):
        program.justify("person(erin)", limit=0)
    with pytest.raises(whycert.UsageError):
        program.classify()
    with pytest.raises(whycert.UsageError, match="no goal"):
        program.repair([])
    with pytest.raises(whycert.UsageError, match="timeout"):
        program.within(Limits(timeout=-1)).model()


def test_a_qualified_answer_says_so_wherever_it_is_shown() -> None:
    text = "Prefix(:=<urn:x:>) Ontology(SubClassOf(:A ObjectUnionOf(:B :C)))"
    answer = Theory.parse(text, logic="el").within(Limits(ignore_unsupported=True)).consistent()
    assert answer["supported_part_only"]
    assert "supported part" in repr(answer)


def test_an_undecided_answer_is_neither_true_nor_false(program: Theory) -> None:
    answer = program.within(Limits(max_facts=1)).model()
    assert answer.verdict == "undecided"
    with pytest.raises(whycert.UndecidedError):
        bool(answer)
    assert program.model()


def test_theories_and_answers_pickle(ontology: Theory, tmp_path: Path) -> None:
    answer = pickle.loads(pickle.dumps(ontology)).justify(DEAN, all=True)
    assert pickle.loads(pickle.dumps(answer)).sets == ontology.justify(DEAN, all=True).sets
    copy = pickle.loads(pickle.dumps(Theory.parse("p(a).").within(Limits(timeout=60))))
    assert copy.prove("p(a)")
    assert copy.limits.timeout == 60

    path = tmp_path / "rules.dl"
    path.write_text("p(a).")
    pickled = pickle.dumps(Theory.load(path))
    path.write_text("p(b).")
    with pytest.raises(whycert.InputError, match="changed"):
        pickle.loads(pickled)


def test_two_versions_of_an_ontology_are_compared_and_the_edit_is_blamed() -> None:
    def version(more: str) -> Theory:
        axioms = "SubClassOf(:A :B) SubClassOf(:B ObjectSomeValuesFrom(:r :C)) SubClassOf(:A :D)"
        return Theory.parse(f"Prefix(:=<urn:x:>) Ontology({axioms} {more})")

    old, new = version(""), version("DisjointClasses(:B :D)")
    assert new.debug(since=old, limit=1)[0]["repairs"][0][0]["text"] == "B DisjointWith D"
    assert [it["number"] for it in old.diff(new)["gained"]["edits"]] == [4]
    answer = old.classify(edges="r", redundant=True)
    assert answer["edges"] == [[f"urn:x:{it}", "urn:x:r", "urn:x:C"] for it in "AB"]
    assert answer["redundant"] == []
