//! Certificates that an earlier release makes of random theories must open whole.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::Command;

use clap::ValueEnum;
use whycert_engine::{Reasoner, Settings};
use whycert_syntax::Document;
use whycert_tests::datalog::Dialect;
use whycert_tests::{Case, Family, Fault, Subject, Tally};
use whycert_verdict::{Checked, read_certificate};

/// Has the `released` program make a certificate of each kind, in one of the encodings.
pub fn test(released: &Path, seed: u64, tally: &mut Tally) -> Result<(), Fault> {
    // That release had no choices, and no values but integers and symbols.
    let new = [Family::Values, Family::ValuesToExplain, Family::Functions, Family::Choices];
    let families = Vec::from_iter(Family::value_variants().iter().filter(|it| !new.contains(it)));
    let case = families[seed as usize % families.len()].case(seed);
    compare(released, &case, seed, tally).map_err(|error| format!("{error}{case:?}"))
}

fn compare(
    released: &Path,
    case: &Case,
    seed: u64,
    tally: &mut Tally,
) -> Result<(), Box<dyn Error>> {
    let (folder, subject) = (tempfile::tempdir()?, Subject::new(case)?);
    let (whole, theory) = match case {
        Case::Datalog(it) if it.program.dialect == Dialect::Nemo => ("model", "case.rls"),
        Case::Datalog(_) => ("model", "case.dl"),
        Case::Owl(_) => ("classify", "case.ofn"),
    };
    // Half of the ontologies get an axiom that was left out, and that the reference does not know.
    let (mut source, is_extended) = (case.source(), whole == "classify" && seed % 16 < 8);
    if is_extended {
        let axiom = "SubClassOf(<urn:x:A> ObjectAllValuesFrom(<urn:x:r> <urn:x:B>))";
        source.insert_str(source.rfind(')').unwrap_or_default(), axiom);
    }
    fs::write(folder.path().join(theory), source)?;
    let run = |words: &[&str]| Command::new(released).current_dir(&folder).args(words).output();
    let document = if is_extended {
        Document::load(&folder.path().join(theory), None)?
    } else {
        subject.document()
    };
    let goals = case.goals();
    let goals: Vec<&str> = goals.iter().map(String::as_str).collect();
    let reasoner = Reasoner::new(&document, Settings::default());

    let mut commands = vec![vec![whole, theory], [&["prove", theory], &goals[..]].concat()];
    for command in ["justify", "repair"] {
        for option in ["--method=trace", "--all", "--smallest", "--limit=2"] {
            commands.extend(goals.first().map(|goal| vec![command, theory, goal, option]));
        }
    }
    for (position, command) in (seed..).zip(&commands) {
        let name = format!("{position}.{}", ["cert", "json"][position as usize % 2]);
        run(&[&command[..], &["--cert", &name]].concat())?;
        let path = folder.path().join(&name);
        if !path.exists() {
            continue;
        }
        let before = String::from_utf8(run(&["check", theory, &name])?.stdout)?;
        let opened =
            reasoner.check(read_certificate(&path)?).map_err(|it| format!("{command:?}: {it}"))?;
        let upgraded = reasoner.narrowed(opened)?;
        let checked = reasoner.check(upgraded.to_store().into_owned())?;
        // That release supported the EL part alone, and had no need to say so.
        if said(&checked).replace("here its EL part alone, ", "") != before {
            return Err(
                format!("{command:?} said\n{before}and now says\n{}", said(&checked)).into()
            );
        }
        if !is_extended {
            subject.judge(&checked.verified)?;
        }
        let is_partial = checked.findings().any(|it| it.supported_part_only);
        tally.count(format!(
            "the same claims: {}{}",
            command[0],
            if is_partial { ", partly supported" } else { "" }
        ));
    }
    Ok(())
}

fn said(checked: &Checked) -> String {
    let line =
        |claim| format!("{}: {}\n", checked.validity(claim).word(), checked.outcome_text(claim));
    (0..checked.verified.outcomes().len()).map(line).collect()
}
