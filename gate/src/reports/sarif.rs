//! SARIF 2.1.0, with all that GitHub's code scanning requires: a result for each claim that fails.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};
use std::path::Path;

use serde_json::{Value, json};
use whycert_certs::Digest;
use whycert_syntax::{Place, read_text};
use whycert_verdict::counted;

use super::{Outcome, TITLE, account, failures, headline, plain, portable};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// GitHub refuses a file with more results, and shows no more locations of one.
const MOST_RESULTS: usize = 25_000;
const MOST_RELATED: usize = 100;

const HELP: &str = "The result's first word is the verdict on the claim. If it is `refuted`, the \
    claim is false: change the axioms that the result names, or the claim. If it is `rejected`, \
    the stored evidence is out of date or faulty: run `whycert gate --update`. If it is \
    `undecided`, the result names the limit that was hit or the input that was not understood.";

pub(super) fn write(out: &mut dyn Write, outcomes: &[Outcome]) -> io::Result<()> {
    let kinds = BTreeSet::from_iter(outcomes.iter().map(|it| it.kind));
    let rules = Vec::from_iter(kinds.into_iter().map(rule));
    let version = env!("CARGO_PKG_VERSION");
    let driver = json!({ "name": "whycert", "version": version, "semanticVersion": version, "rules": rules });
    let (mut failures, mut writer) = (failures(outcomes), Results::default());
    let mut invocation =
        json!({ "executionSuccessful": !outcomes.iter().any(Outcome::is_unreadable) });
    if failures.len() > MOST_RESULTS {
        let rest = counted(failures.drain(MOST_RESULTS..).count(), "more failure");
        let text = format!("For lack of room, see the log for {rest}.");
        invocation["toolExecutionNotifications"] = json!([{ "message": message(&text) }]);
    }
    let run = json!({
        "automationDetails": { "id": format!("{TITLE}/") },
        "columnKind": "unicodeCodePoints",
        "invocations": [invocation],
        "results": Vec::from_iter(failures.into_iter().map(|it| writer.result(it))),
        "tool": { "driver": driver },
    });
    let log = json!({ "$schema": SCHEMA, "runs": [run], "version": "2.1.0" });
    serde_json::to_writer_pretty(&mut *out, &log)?;
    writeln!(out)
}

fn rule(kind: &str) -> Value {
    let short = format!("A claim of the kind `{kind}` must be verified.");
    let full = format!(
        "{short} The gate passes only if whycert's kernel verifies every claim of the manifest."
    );
    json!({
        "id": kind,
        "name": kind,
        "shortDescription": { "text": short },
        "fullDescription": { "text": full },
        "help": { "text": HELP, "markdown": HELP },
        "defaultConfiguration": { "level": "error" },
        "properties": { "precision": "very-high", "problem.severity": "error", "tags": ["correctness"] },
    })
}

#[derive(Default)]
struct Results<'a> {
    /// The characters in each line of each file that is cited.
    lengths: HashMap<&'a Path, Vec<usize>>,
    /// How often each claim has come up.
    repeats: HashMap<String, usize>,
}

impl<'a> Results<'a> {
    /// It lies at the claim, and links to the axioms that are to blame.
    fn result(&mut self, outcome: &'a Outcome) -> Value {
        let axioms = Vec::from_iter(outcome.axioms().into_iter().take(MOST_RELATED));
        let related = Vec::from_iter(axioms.iter().map(|(axiom, place)| {
            let (place, text) = (self.location(place), message(&plain(&axiom.text)));
            json!({ "id": axiom.number, "physicalLocation": place, "message": text })
        }));
        let mut text = escaped(&format!("{}\n{}", headline(outcome), account(outcome).join("\n")));
        // GitHub shows a related location only where the message links to it.
        let links =
            Vec::from_iter(axioms.iter().map(|it| format!("[axiom {0}]({0})", it.0.number)));
        if !links.is_empty() {
            text += &format!("\n\nSee {}.", links.join(", "));
        }
        json!({
            "ruleId": outcome.kind,
            "level": "error",
            "message": { "text": text },
            "locations": [{ "physicalLocation": self.location(&outcome.place) }],
            "partialFingerprints": { "primaryLocationLineHash": self.fingerprint(outcome) },
            "relatedLocations": related,
            "properties": { "verdict": outcome.verdict, "reason": outcome.reason },
        })
    }

    /// The same for a claim wherever its line moves, and different for claims that share a line.
    fn fingerprint(&mut self, outcome: &Outcome) -> String {
        let claim = (portable(Path::new(&outcome.theory)), outcome.kind, &outcome.claim);
        let hash = Digest::of(&claim).to_string()[..16].to_owned();
        let count = self.repeats.entry(hash.clone()).or_default();
        *count += 1;
        format!("{hash}:{count}")
    }

    /// The whole of the line.
    fn location(&mut self, place: &'a Place) -> Value {
        let lengths = self.lengths.entry(&*place.file).or_insert_with(|| {
            // A pipe cannot be read twice.
            let text = place.file.is_file().then(|| read_text(&place.file).ok()).flatten();
            text.iter().flat_map(|it| it.lines()).map(|it| it.chars().count()).collect()
        });
        let line = place.line.max(1);
        let end = lengths.get(line - 1).map_or(1, |length| length + 1);
        let region =
            json!({ "startLine": line, "startColumn": 1, "endLine": line, "endColumn": end });
        json!({ "artifactLocation": { "uri": uri(&place.file) }, "region": region })
    }
}

fn message(text: &str) -> Value {
    json!({ "text": escaped(text) })
}

/// Even in plain text, SARIF takes `{0}` for a placeholder and `[a](b)` for a link.
fn escaped(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}").replace("](", "]\\(")
}

fn uri(file: &Path) -> String {
    let path = portable(file);
    let mut uri = String::from(if path.starts_with('/') { "file://" } else { "" });
    for byte in path.bytes() {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            uri.push(byte.into());
        } else {
            uri += &format!("%{byte:02X}");
        }
    }
    uri
}
