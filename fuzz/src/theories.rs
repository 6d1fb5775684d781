//! The readers of programs, fact files and ontologies.

use std::fs;
use std::path::Path;

use whycert_certs::Theory;
use whycert_kernel::{Checker, Options};
use whycert_syntax::Document;
use whycert_syntax::datalog::{self, Dialect};
use whycert_syntax::owl::{self, Format, Notation};
use whycert_verdict::{Error, check};

use crate::small_budget;

/// One program for each way of reading the fact file `e.facts`.
const FACT_READERS: [(&str, &str); 5] = [
    ("classic.dl", "p(X) :- e(X, _)."),
    ("tabs.dl", ".decl e(x: symbol, y: number) .input e"),
    ("quoted.dl", ".decl e(x: symbol, y: symbol) .input e(rfc4180=true, headers=true)"),
    ("picked.dl", r#".decl e(x: number) .input e(delimiter="::", columns="1")"#),
    ("nemo.rls", r#"@import e :- csv{resource="e.facts", format=(any, string)}."#),
];

pub fn program(text: &str, dialect: Dialect) {
    let name = Path::new("input");
    Dialect::of(name, text);
    if let Ok(program) = datalog::Document::parse(text, dialect, name) {
        assert_usable(&Document::Datalog(program));
    }
}

pub fn facts(text: &str) {
    fs::write("e.facts", text).unwrap();
    for (name, program) in FACT_READERS {
        let reading = whycert_syntax::Reading::with_facts(Some(Path::new(".")));
        if let Ok(program) = datalog::Document::load_text(program.into(), name.as_ref(), &reading) {
            assert_usable(&Document::Datalog(program));
        }
    }
}

/// Beyond [`assert_usable`]: printed as functional syntax, it has the same axioms.
pub fn ontology(text: &str, format: Format) {
    let name = Path::new("input");
    Format::detect(text);
    let Ok(ontology) = owl::Document::parse(text, format, name) else { return };
    let axioms = |it: &owl::Document| -> Vec<_> {
        it.source_order().into_iter().map(|axiom| it.axiom_in(axiom, Notation::Canonical)).collect()
    };
    let printed = format!("Ontology({})", axioms(&ontology).join("\n"));
    let again = owl::Document::parse(&printed, Format::Functional, name).expect(&printed);
    assert_eq!(axioms(&again), axioms(&ontology));
    assert_usable(&Document::Owl(ontology));
}

/// Each axiom reads back as itself, and the kernel accepts the prover's model or classification.
fn assert_usable(document: &Document) {
    for axiom in document.source_order() {
        let text = document.axiom_text(axiom);
        assert_eq!(document.find_axiom(&text), Ok(axiom), "{text}");
        document.axiom_place(axiom);
    }
    let checker = Checker::new(document.theory(), Options::default()).unwrap();
    let proof = match document.theory() {
        Theory::Datalog(program) => whycert_prover::datalog::model(program, &small_budget()),
        Theory::El(ontology) => whycert_prover::el::classify(ontology, &small_budget()),
    };
    let Ok(proof) = proof else { return };
    let certificate =
        proof.into_certificate(checker.digest(), document.ask(&[]).unwrap().questions());
    if let Err(Error::Rejected(rejected)) = check(document, &checker, certificate) {
        panic!("{rejected}");
    }
}
