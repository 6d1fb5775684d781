//! The audit of an engine's output relations.

use std::path::Path;
use std::time::Instant;

use whycert_audit::{Folder, Row};
use whycert_syntax::Document;
use whycert_verdict::{Error, Result, counted};

use super::results::{Faults, Results};
use super::{DEFAULT_LIMIT, Run};
use crate::view::Facts;

pub fn audit(run: &mut Run, document: &Document, path: &Path) -> Result<()> {
    let Document::Datalog(program) = document else {
        return Err(Error::Usage("relations are for programs; an ontology has a taxonomy".into()));
    };
    let folder = Folder::list(program, path)?;
    folder.outputs.iter().flat_map(|it| &it.1).for_each(|file| run.files.protect(file));
    let relations = counted(folder.outputs.len(), "relation");
    let claim = format!("{} holds just the true facts of {relations}", path.display());
    run.report.pending = vec![claim.clone()];
    let reasoner = run.reasoner(document)?;
    let checked = reasoner.model()?;
    run.conclude(&checked)?;
    let (Some(model), Some(facts)) = (checked.model(), Facts::of(&checked)) else {
        return Err(Error::Undecided("the kernel reached a limit on the model".into()));
    };

    let (start, limit) = (Instant::now(), run.limit_or(DEFAULT_LIMIT));
    let comparisons =
        folder.compare(program, (model.tables(), &facts.evidence.constants), limit)?;
    run.report.seconds.read += start.elapsed().as_secs_f64();
    let mut results = Results { noun: "row", ..Results::default() };
    let gather = |faults: &mut Faults, (count, rows): (usize, Vec<Row>)| {
        faults.count += count;
        faults.first.extend(rows.into_iter().map(|row| (row.fact.into(), row.place)));
        faults.first.truncate(limit);
    };
    for (comparison, (_, file)) in comparisons.into_iter().zip(&folder.outputs) {
        let name = facts.printer.relation(comparison.relation);
        let (wrong, missing) = (comparison.wrong.0, comparison.missing.0);
        match file {
            None => results.notes.push(format!("{name}: no file, {missing} missing")),
            Some(_) if wrong + missing > 0 => {
                results.notes.push(format!("{name}: {wrong} wrong, {missing} missing"))
            }
            Some(_) => {}
        }
        results.right += comparison.right;
        gather(&mut results.wrong, comparison.wrong);
        gather(&mut results.missing, comparison.missing);
    }
    let ignored =
        |file: &Path| format!("{} is named after no relation, and was not audited", file.display());
    results.notes.extend(folder.ignored.iter().map(|file| ignored(file)));
    if model.undefined() > 0 {
        results.notes.push(format!(
            "{} of the model are undefined, which counts as not true",
            counted(model.undefined(), "fact")
        ));
    }
    let basis = model.verdict;
    drop(checked);
    results.report(run, &reasoner, basis, &claim)
}
