//! The text of a SWRL rule, as the reader of functional syntax keeps it: one rule has one digest
//! in every format.

use crate::owl::functional::push_iri;

pub fn call(keyword: &str, args: &[String]) -> String {
    format!("{keyword}({})", args.join(" "))
}

pub fn iri(iri: &str) -> String {
    let mut text = String::new();
    push_iri(&mut text, iri);
    text
}

pub fn variable(name: &str) -> String {
    call("Variable", &[iri(name)])
}

pub fn rule(body: &[String], head: &[String]) -> String {
    call("DLSafeRule", &[call("Body", body), call("Head", head)])
}
