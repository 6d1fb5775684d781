//! Derivations that Soufflé, Nemo and CertifyingDatalog wrote.

use std::path::Path;

use crate::tool::Tool;
use crate::{Result, Tally, expect, files};

const FOLDERS: [&str; 4] = ["basic", "certifyingdatalog", "rewrite", "strings"];

/// A part of the path of each trace that is not valid as written, and the reason.
const FAULTY: [(&str, &str); 5] = [
    ("basic/souffle_default_depth", "skips-steps"),
    ("rewrite/souffle_explain", "skips-steps"),
    ("underived_in_finalConclusion", "goal-not-reached"),
    ("derived_shown_as_asserted", "invented-premise"),
    (".invalid.", "rule-misapplied"),
];

pub fn traces(tool: &Tool, corpus: &Path, tally: &mut Tally) -> Result<()> {
    for name in FOLDERS {
        let folder = corpus.join(name);
        for (stem, trace) in files(&folder, "json")? {
            let case = format!("{name}/{stem}");
            let reason = FAULTY.iter().find(|it| case.contains(it.0)).map(|it| it.1);
            tally.record(&case, audit(tool, &folder, &trace, stem.starts_with("souffle"), reason));
        }
    }
    Ok(())
}

/// Only a trace whose faults are gaps may pass with `--allow-gaps`.
fn audit(
    tool: &Tool,
    folder: &Path,
    trace: &Path,
    is_souffle: bool,
    reason: Option<&str>,
) -> Result<()> {
    let programs = files(folder, if is_souffle { "dl" } else { "rls" })?;
    let program = &programs.first().ok_or("there is no program")?.1;
    let facts = if is_souffle { folder.join("facts") } else { folder.to_owned() };
    let strict = tool.run("audit", &[program, &"-F", &facts], &[&trace])?;
    strict.expect_status(&[i32::from(reason.is_some())])?;
    expect("the reason", strict.field("reason").as_str(), reason)?;

    let lenient = tool.run("audit", &[program, &"-F", &facts], &[&trace, &"--allow-gaps"])?;
    lenient.expect_status(&[i32::from(reason.is_some_and(|it| it != "skips-steps"))])?;
    expect("valid_as_written", lenient.field("valid_as_written").as_bool(), Some(reason.is_none()))
}
