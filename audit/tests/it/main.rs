//! Derivations from their text to their verdict, through the prover and the kernel.

mod plain;
mod random;
mod traces;

use std::path::Path;

use whycert_audit::{Audit, Fault, Rules, Written};
use whycert_kernel::{Checker, Options};
use whycert_syntax::{Document, datalog};

fn example(name: &str) -> Document {
    Document::load(&Path::new("../examples").join(name), None).unwrap()
}

fn program(text: &str, name: &str) -> Document {
    let dialect = datalog::Dialect::of(name.as_ref(), text);
    Document::Datalog(datalog::Document::parse(text, dialect, name).unwrap())
}

fn audit_by(written: Written, rules: Rules) -> Audit {
    let checker = Checker::new(written.document.theory(), Options::default()).unwrap();
    let posed = written.pose(&[]).unwrap();
    let (proof, draft) = posed.elaborate(rules, &Default::default()).unwrap();
    let certificate = proof.into_certificate(checker.digest(), posed.asked.questions());
    let verified = checker.pose(posed.asked.questions()).unwrap().check(certificate).unwrap();
    draft.confirm(&posed, &verified, &Options::default()).unwrap()
}

fn audit(written: Written) -> Audit {
    audit_by(written, Rules::default())
}

/// The fault of each step.
fn faults(audit: &Audit) -> Vec<Option<Fault>> {
    audit.steps.iter().map(|step| step.fault).collect()
}
