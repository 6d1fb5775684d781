//! The same input gives the same certificate bytes, whatever the number of threads.

use std::fmt::Write;
use std::path::Path;

use fastrand::Rng;
use whycert_certs::{Questions, Theory};
use whycert_kernel::{Checker, Options};
use whycert_prover::explain::{Request, Wanted};
use whycert_prover::{self as prover, Budget, Proof};
use whycert_syntax as syntax;
use whycert_tests::agreement::encodings;

/// The whole answer, the proofs of the goals and some of their justifications and repairs.
fn certificates(
    theory: &Theory,
    none: &Questions,
    goals: &Questions,
    threads: usize,
) -> Vec<Vec<u8>> {
    let budget = &Budget::default();
    let groups: Vec<_> = (0..goals.texts().len() as u32).map(|goal| vec![goal]).collect();
    let request = Request { wanted: Wanted::UpTo(5), ..Request::default() };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let proofs = pool.install(|| {
        let whole = match theory {
            Theory::Datalog(program) => prover::datalog::model(program, budget),
            Theory::El(ontology) => prover::el::classify(ontology, budget),
        };
        [
            (none, whole),
            (goals, prover::prove(theory, goals, budget)),
            (goals, prover::justify(theory, goals, &groups, &request, budget).map(|it| it.proof)),
            (goals, prover::repair(theory, goals, &groups, &request, budget).map(|it| it.proof)),
        ]
    });
    let checker = Checker::new(theory, Options { threads, ..Options::default() }).unwrap();
    let checked = |(questions, proof): (&Questions, Result<Proof, _>)| {
        let certificate = proof.unwrap().into_certificate(checker.digest(), questions);
        let verified = checker.pose(questions).unwrap().check(certificate).unwrap();
        assert!(verified.outcomes().iter().all(Result::is_ok));
        let [binary, _] = encodings(verified.certificate());
        binary
    };
    proofs.map(checked).into()
}

#[test]
fn certificates_of_a_large_program() {
    let mut rng = Rng::with_seed(0);
    let mut text = "path(X, Y) :- edge(X, Y).  path(X, Z) :- edge(X, Y), path(Y, Z).
        apart(X, Y) :- path(X, Y), not edge(X, Y)."
        .to_owned();
    for node in 1..6000 {
        writeln!(text, "edge(n{}, n{node}).", rng.u32(node / 8..=node / 2)).unwrap();
        writeln!(text, "edge(n{}, n{node}).", node / 8).unwrap();
    }
    let [one, four] = [1, 4].map(|threads| {
        let document =
            syntax::datalog::Document::parse(&text, syntax::datalog::Dialect::Classic, "large")
                .unwrap();
        let goals = ["path(n0, n5999)", "path(n7, n4000)", "path(n9, n3)"];
        let [none, goals] = [&[][..], &goals].map(|it| document.ask(it).unwrap());
        certificates(document.theory(), none.questions(), goals.questions(), threads)
    });
    assert!(one == four);
}

#[test]
fn certificates_of_a_large_ontology() {
    let mut rng = Rng::with_seed(0);
    let mut text =
        "Prefix(:=<http://example.org/>) Ontology(TransitiveObjectProperty(:r)\n".to_owned();
    for class in 1..3000 {
        let [parent, part, other] = [(); 3].map(|()| rng.u32(class / 16..=class / 4));
        writeln!(text, "SubClassOf(:C{class} :C{parent})").unwrap();
        writeln!(text, "SubClassOf(:C{class} ObjectSomeValuesFrom(:r :C{part}))").unwrap();
        writeln!(text, "SubClassOf(ObjectSomeValuesFrom(:r :C{class}) :D{other})").unwrap();
    }
    text.push(')');
    let [one, four] = [1, 4].map(|threads| {
        let document = syntax::owl::Document::parse(
            &text,
            syntax::owl::Format::Functional,
            Path::new("large"),
        )
        .unwrap();
        let goals = ["SubClassOf(:C2999 :C0)", "SubClassOf(:C200 :D0)", "SubClassOf(:C5 :C2000)"];
        let [none, goals] = [&[][..], &goals].map(|it| document.ask(it).unwrap());
        certificates(document.theory(), none.questions(), goals.questions(), threads)
    });
    assert!(one == four);
}
