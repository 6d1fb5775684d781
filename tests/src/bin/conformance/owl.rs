//! The feature files, the W3C cases and the real ontologies.

use std::ffi::OsStr;
use std::path::Path;

use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::tool::Run;
use crate::{Result, Tally, Tool, expect, files, read, table};

/// In whole IRIs, because one case gives `owl:` another meaning.
const INCONSISTENT: &str =
    "SubClassOf(<http://www.w3.org/2002/07/owl#Thing> <http://www.w3.org/2002/07/owl#Nothing>)";

/// An ontology that no peer finishes, with how many subsumptions ELK 0.6 finds in its EL part.
const BEYOND_PEERS: (&str, usize) = ("cl-composite.ofn.gz", 140_957);

const QUERIED: [&str; 2] = ["galen-el", "cl-composite.el"];

/// The subclass of a goal, the number of repairs in its row, and the true number. ELK itself finds
/// that our 32 justifications entail the goal, and that their 40 minimal hitting sets each end it.
const MISCOUNTED: (&str, &str, &str) = ("http://purl.obolibrary.org/obo/CL_4307110", "45", "40");

/// Each file entails `A ⊑ B`.
pub fn features(tool: &Tool, folder: &Path, tally: &mut Tally) -> Result<()> {
    for (name, file) in files(folder, "ofn")? {
        let run = tool.run("prove", &[&file], &[&"SubClassOf(:A :B)"]);
        tally.record(&name, run.and_then(|run| run.expect_status(&[0])));
    }
    Ok(())
}

/// Each kind of test of each case, in each syntax that the case has.
pub fn w3c(tool: &Tool, folder: &Path, tally: &mut Tally) -> Result<()> {
    for row in table(&folder.join("INDEX.tsv"))? {
        for kind in row[1].split([',', ' ']) {
            tally
                .record(&format!("{} {kind}", row[0]), w3c_case(tool, &folder.join(&row[0]), kind));
        }
    }
    Ok(())
}

fn w3c_case(tool: &Tool, case: &Path, kind: &str) -> Result<()> {
    let in_each_syntax = |role: &str| {
        let paths = [
            format!("fs{role}Ontology.ofn"),
            format!("rdfXml{role}Ontology.rdf"),
            format!("{role}.owl"),
        ];
        let found: Vec<_> = paths.iter().map(|it| case.join(it)).filter(|it| it.exists()).collect();
        if found.is_empty() { Err(format!("it has no {role} file")) } else { Ok(found) }
    };
    for premise in in_each_syntax("Premise")? {
        let status = match kind {
            "InconsistencyTest" | "PositiveEntailmentTest" => 0,
            "ConsistencyTest" | "NegativeEntailmentTest" => 1,
            _ => return Err("its kind is unknown".into()),
        };
        if kind.ends_with("EntailmentTest") {
            for goals in in_each_syntax(if status == 0 { "Conclusion" } else { "NonConclusion" })? {
                let run = tool.run("prove", &[&premise], &[&"--goals", &goals])?;
                // A conclusion of declarations and annotations alone follows from anything.
                if !(status == 0 && run.had_no_goal()) {
                    run.expect_status(&[status])?;
                }
            }
        } else {
            tool.run("prove", &[&premise], &[&INCONSISTENT])?.expect_status(&[status])?;
        }
    }
    Ok(())
}

/// `classify`, and the lines of the pairs file in bytewise order.
pub fn classify(tool: &Tool, ontology: &Path) -> Result<(Run, Vec<String>)> {
    let scratch = TempDir::new()?;
    let output = scratch.path().join("pairs.tsv");
    let run = tool.run("classify", &[&ontology], &[&"-o", &output])?;
    run.expect_status(&[0, 1, 3])?;
    let mut pairs: Vec<String> = read(&output)?.lines().map(String::from).collect();
    pairs.sort_unstable();
    Ok((run, pairs))
}

/// The pairs of `PAIRS.tsv`; one digest for GALEN's two syntaxes; no fewer pairs than ELK elsewhere.
pub fn pairs(tool: &Tool, folder: &Path, tally: &mut Tally) -> Result<()> {
    let mut galen = Vec::new();
    for row in table(&folder.join("PAIRS.tsv"))? {
        let result =
            classify(tool, &folder.join(format!("{}.gz", row[0]))).and_then(|(run, pairs)| {
                galen.extend(row[0].starts_with("galen").then(|| run.field("theory").clone()));
                has_pairs(&run, &pairs, &row)
            });
        tally.record(&row[0], result);
    }
    tally.record("galen-el", expect("the second digest", galen.get(1), galen.first()));
    let (name, fewest) = BEYOND_PEERS;
    let result = classify(tool, &folder.join(name)).and_then(|(run, pairs)| {
        run.expect_status(&[0])?;
        expect("the number of pairs", pairs.len(), fewest.max(pairs.len()))
    });
    tally.record(name, result);
    Ok(())
}

/// The pairs of `PAIRS.tsv`, for ontologies beyond EL.
pub fn dl_pairs(tool: &Tool, folder: &Path, tally: &mut Tally) -> Result<()> {
    for row in table(&folder.join("PAIRS.tsv"))? {
        let result = classify(tool, &folder.join(&row[0]))
            .and_then(|(run, pairs)| has_pairs(&run, &pairs, &row));
        tally.record(&row[0], result);
    }
    Ok(())
}

fn has_pairs(run: &Run, pairs: &[String], row: &[String]) -> Result<()> {
    run.expect_status(&[0])?;
    expect("the number of pairs", pairs.len(), row[1].parse()?)?;
    expect("their hash", &format!("{:x}", Sha256::digest(pairs.join("\n") + "\n")), &row[2])
}

/// Each goal has as many justifications as its row says, and the list is certified complete.
pub fn justifications(tool: &Tool, folder: &Path, tally: &mut Tally) -> Result<()> {
    count(tool, folder, tally, ("justify", "justifications", 2))
}

/// The same for minimal repairs, where the row gives their number.
pub fn repairs(tool: &Tool, folder: &Path, tally: &mut Tally) -> Result<()> {
    count(tool, folder, tally, ("repair", "repairs", 3))
}

fn count(tool: &Tool, folder: &Path, tally: &mut Tally, list: (&str, &str, usize)) -> Result<()> {
    let (command, field, column) = list;
    for name in QUERIED {
        let mut rows = table(&folder.join(format!("{name}.queries.tsv")))?;
        rows.retain(|row| !row[column].is_empty());
        for row in rows.iter_mut().filter(|row| row[0] == MISCOUNTED.0 && row[3] == MISCOUNTED.1) {
            row[3] = MISCOUNTED.2.into();
        }
        let goals: Vec<String> =
            rows.iter().map(|row| format!("SubClassOf(<{}> <{}>)", row[0], row[1])).collect();
        let scratch = TempDir::new()?;
        let file = scratch.path().join("goals.txt");
        std::fs::write(&file, goals.join("\n"))?;
        let ontology = folder.join(format!("{name}.ofn.gz"));
        let options: [&dyn AsRef<OsStr>; 4] = [&"--all", &"--goals", &file, &"--each"];
        let run =
            tool.run(command, &[&ontology], &options[..3 + usize::from(command == "repair")])?;
        run.expect_status(&[0, 3])?;
        expect("the number of answers", run.lines.len(), rows.len())?;
        for ((goal, row), line) in goals.iter().zip(&rows).zip(&run.lines) {
            let found = (line[field].as_array().map(Vec::len), line["complete"].as_bool());
            let expected = (Some(row[column].parse()?), Some(true));
            tally.record(goal, expect("(count, complete)", found, expected));
        }
    }
    Ok(())
}
