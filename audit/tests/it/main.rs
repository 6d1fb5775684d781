//! Derivations from their text to their verdict, through the prover and the kernel.

mod plain;
mod random;
mod traces;

use std::path::Path;

use whycert_audit::{Audit, Fault, Rules, Written};
use whycert_engine::{Reasoner, Settings};
use whycert_syntax::{Document, datalog};

fn example(name: &str) -> Document {
    Document::load(&Path::new("../examples").join(name), None).unwrap()
}

fn program(text: &str, name: &str) -> Document {
    let dialect = datalog::Dialect::of(name.as_ref(), text);
    Document::Datalog(datalog::Document::parse(text, dialect, name).unwrap())
}

fn audit_by(written: Written, rules: Rules) -> Audit {
    let reasoner = Reasoner::new(written.document, Settings::default());
    written.pose(&[]).unwrap().judge(&reasoner, rules).unwrap().0
}

fn audit(written: Written) -> Audit {
    audit_by(written, Rules::default())
}

/// The fault of each step.
fn faults(audit: &Audit) -> Vec<Option<Fault>> {
    audit.steps.iter().map(|step| step.fault).collect()
}
