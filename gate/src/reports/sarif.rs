//! SARIF 2.1.0: a result for each claim that fails.

use std::collections::BTreeSet;
use std::io::{self, Write};

use serde_json::{Value, json};
use whycert_syntax::Place;

use super::{Outcome, TITLE, account, headline, plain, portable};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

pub(super) fn write(out: &mut dyn Write, outcomes: &[Outcome]) -> io::Result<()> {
    let kinds: BTreeSet<_> = outcomes.iter().map(|it| it.kind).collect();
    let rule = |kind: &str| {
        let text = format!("A claim of the kind `{kind}` must be verified.");
        json!({ "id": kind, "shortDescription": { "text": text } })
    };
    let rules: Vec<_> = kinds.into_iter().map(rule).collect();
    let driver = json!({ "name": "whycert", "version": env!("CARGO_PKG_VERSION"), "rules": rules });
    let results: Vec<_> = outcomes.iter().filter(|it| !it.passes()).map(result).collect();
    let run = json!({
        "automationDetails": { "id": format!("{TITLE}/") },
        "invocations": [{ "executionSuccessful": !outcomes.iter().any(Outcome::is_unreadable) }],
        "results": results,
        "tool": { "driver": driver },
    });
    let log = json!({ "$schema": SCHEMA, "runs": [run], "version": "2.1.0" });
    serde_json::to_writer_pretty(&mut *out, &log)?;
    writeln!(out)
}

/// It lies at the claim, and is related to the axioms that are to blame.
fn result(outcome: &Outcome) -> Value {
    let related = outcome.axioms().into_iter().map(|(axiom, place)| {
        let text = plain(&axiom.text);
        json!({ "id": axiom.number, "physicalLocation": location(place), "message": message(&text) })
    });
    json!({
        "ruleId": outcome.kind,
        "level": "error",
        "message": message(&format!("{}\n{}", headline(outcome), account(outcome).join("\n"))),
        "locations": [{ "physicalLocation": location(&outcome.place) }],
        "relatedLocations": related.collect::<Vec<_>>(),
        "properties": { "verdict": outcome.verdict, "reason": outcome.reason },
    })
}

/// Even in plain text, SARIF takes `{0}` for a placeholder and `[a](b)` for a link.
fn message(text: &str) -> Value {
    json!({ "text": text.replace('{', "{{").replace('}', "}}").replace("](", "]\\(") })
}

fn location(place: &Place) -> Value {
    let path = portable(&place.file);
    let mut uri = String::from(if path.starts_with('/') { "file://" } else { "" });
    for byte in path.bytes() {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            uri.push(byte.into());
        } else {
            uri += &format!("%{byte:02X}");
        }
    }
    json!({ "artifactLocation": { "uri": uri }, "region": { "startLine": place.line.max(1) } })
}
