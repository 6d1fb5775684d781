//! The forgeries again, for the kernel and the checker in Lean together.

use std::fs;
use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use whycert_certs::datalog::{Aim, RelationId};
use whycert_certs::{AxiomId, Certificate, Export, Questions, Theory, dl::Ontology};
use whycert_engine::{Reasoner, Settings};
use whycert_kernel::{Failure, Finding, Statement, Verified};
use whycert_prover::explain::{Kind, Request, Wanted};
use whycert_prover::{self as prover, Budget};

use super::blind::Outline;
use super::{ATTEMPTS, attack_watched, target_of};
use crate::datalog::{self, Negation};
use crate::{Case, Fault, Subject, Tally, Truth, dl};

/// The kernel may skip instances that Lean's checker rejects so. `SPEC.md` says when.
const SKIPPED: [&str; 2] = ["rejected: not-covered", "rejected: undefined-aggregate"];

/// Gives one seed's certificates, honest and altered, to the kernel and to `whycert-lean`.
///
/// It is a fault if Lean rejects a claim that the kernel verifies, if they verify different
/// things, or if Lean alone verifies what the reference finds false.
pub fn attack_both(lean: &Path, seed: u64, tally: &mut Tally) -> Result<(), Fault> {
    let mut trials = Vec::new();
    if seed % 7 >= 5 {
        attack_dl(seed, &mut trials)?;
    } else if seed % 7 == 4 {
        attack_negation(seed, &mut trials)?;
    } else {
        attack_watched(
            target_of(seed),
            &mut Tally::default(),
            &mut |subject, certificate, is_honest| {
                trials.extend(Trial::of(subject, certificate, is_honest));
            },
        )?;
    }
    // With just one file, its name is not printed.
    if trials.len() < 2 {
        return Ok(());
    }
    let folder = tempfile::tempdir().map_err(|it| it.to_string())?;
    let names = Vec::from_iter((0..trials.len()).map(|it| it.to_string()));
    for (name, trial) in names.iter().zip(&trials) {
        fs::write(folder.path().join(name), &trial.export).map_err(|it| it.to_string())?;
    }
    let lean = std::path::absolute(lean).map_err(|it| it.to_string())?;
    let output = Command::new(lean).current_dir(&folder).args(&names).output();
    let output = output.map_err(|error| format!("cannot run the checker in Lean: {error}"))?;
    let output = String::from_utf8_lossy(&output.stdout);
    let mut lines = output.lines().filter_map(|line| line.split_once(": ")).peekable();
    for (name, trial) in names.iter().zip(&trials) {
        let own = std::iter::from_fn(|| lines.next_if(|(file, _)| file == name).map(|it| it.1));
        let own = Vec::from_iter(own);
        match trial.compare(&own) {
            Ok(label) if trial.is_honest => tally.count(format!("honest, {label}")),
            Ok(label) => tally.count(format!("altered, {label}")),
            Err(fault) => {
                let file = folder.keep().join(name);
                return Err(format!("{fault}: {own:?} of {}", file.display()));
            }
        }
    }
    Ok(())
}

/// One certificate as an export, with what the kernel and the reference say of it.
struct Trial {
    export: Vec<u8>,
    is_honest: bool,
    kernel: Result<Verified, Failure>,
    /// The beginnings of the lines that Lean must not print.
    false_lines: Vec<String>,
}

impl Trial {
    fn of(subject: &Subject, certificate: &Certificate, is_honest: bool) -> Option<Trial> {
        let questions = subject.ask(&certificate.goals).ok()?;
        let kernel = subject.check(certificate.clone()).ok()?;
        let kinds = [
            (Truth::Entailed, "entailed"),
            (Truth::NotEntailed, "not-entailed"),
            (Truth::Undefined, "undefined"),
        ];
        let mut false_lines = Vec::new();
        for goal in questions.texts() {
            if let Some(truth) = subject.truth(&goal) {
                let others = kinds.iter().filter(|kind| kind.0 != truth);
                false_lines.extend(others.map(|(_, kind)| format!("verified: {kind}: {goal}")));
            }
        }
        let export = export(subject.theory(), &questions, None, certificate.clone());
        Some(Trial { export, is_honest, kernel, false_lines })
    }

    /// How the two checkers stand to one another, as a label.
    fn compare(&self, lines: &[&str]) -> Result<String, Fault> {
        if lines.is_empty() {
            return Err("Lean says nothing".into());
        }
        if lines.iter().any(|line| self.false_lines.iter().any(|it| it == line)) {
            return Err("Lean verifies what is false".into());
        }
        let is_verified = |line: &&str| line.starts_with("verified");
        let outcomes = match &self.kernel {
            Ok(verified) if verified.outcomes().iter().any(Result::is_ok) => verified.outcomes(),
            Err(Failure::Rejected(rejection)) if lines.iter().all(is_verified) => {
                return Ok(format!("Lean alone verifies: {:?}", rejection.cause));
            }
            _ if lines.iter().all(is_verified) => return Ok("Lean alone verifies: a limit".into()),
            _ => return Ok("neither verifies".into()),
        };
        // One line may speak for the whole file.
        for (outcome, line) in outcomes.iter().zip(lines.iter().cycle()) {
            let Ok(finding) = outcome else { continue };
            if line.starts_with("undecided") || (!self.is_honest && SKIPPED.contains(line)) {
                return Ok(format!("the kernel alone verifies; in Lean, {line}"));
            }
            if !says(line, finding) {
                return Err(format!("the kernel finds {finding:?}"));
            }
        }
        let kind = lines[0].split(": ").nth(1).unwrap_or_default();
        Ok(format!("both verify: {kind}"))
    }
}

/// Whether Lean's line is the kernel's finding.
fn says(line: &str, finding: &Finding) -> bool {
    let (kind, figures) = match &finding.statement {
        Statement::Entailed(_) => ("entailed", String::new()),
        Statement::NotEntailed(_) => ("not-entailed", String::new()),
        Statement::Undefined(_) => ("undefined", String::new()),
        Statement::Answers { certain, undefined, .. } => {
            ("answers", format!(": {} true, {} undefined", certain.len(), undefined.len()))
        }
        Statement::LeastModel => ("least-model", String::new()),
        Statement::PartialModel(_) => ("partial-model", String::new()),
        Statement::Classification(all) => {
            let (pairs, empty) = (all.above.items().len(), all.unsatisfiable.len());
            ("classification", format!(" {pairs} subsumptions, {empty} unsatisfiable"))
        }
        Statement::Justifications(list) => ("justifications", format!(": {}, ", list.sets.len())),
        Statement::Repairs(list) => ("repairs", format!(": {}, ", list.sets.len())),
        Statement::Supports(list) => ("supports", format!(": {}, ", list.sets.len())),
        Statement::Changes { list, .. } => ("changes", format!(": {}, ", list.sets.len())),
    };
    let part = if finding.supported_part_only { " of the supported part" } else { "" };
    let starts = |word: &str| line.starts_with(&format!("{word}: {kind}"));
    (starts(&format!("verified{part}")) || starts("verified in part")) && line.contains(&figures)
}

fn export(
    theory: &Theory,
    questions: &Questions,
    dl: Option<&Ontology>,
    mut certificate: Certificate,
) -> Vec<u8> {
    let subsets = prover::for_export(theory, questions, &mut certificate, &Budget::default());
    let subsets = &subsets.expect("nothing stops it");
    let mut bytes = Vec::new();
    let export = Export { theory, questions, certificate: &certificate, dl, subsets };
    export.write_binary(&mut bytes).expect("a vector takes any bytes");
    bytes
}

/// Proofs, models, a classification and lists of a random ontology in DL, and alterations of them.
fn attack_dl(seed: u64, trials: &mut Vec<Trial>) -> Result<(), Fault> {
    let (case, mut rng) = (dl::Case::random(seed, 8), Rng::with_seed(seed));
    let document = case.read()?;
    let goals = rng.choose_multiple(case.questions(), 2);
    let asked = dl::ask(&document, &[&case.goals[..], &goals].concat())?;
    let list = |kind, wanted| {
        let request = Request { wanted, ..Request::default() };
        dl::certify(&asked, |form, budget| {
            let groups = [vec![0], vec![1]];
            Ok(prover::dl::explain(form, kind, &groups, &request, budget)?.proof)
        })
    };
    let honest = [
        dl::certify(&asked, prover::dl::prove)?,
        dl::certify(&asked, prover::dl::classify)?,
        list(Kind::Justifications, Wanted::All)?,
        list(Kind::Repairs, if rng.bool() { Wanted::All } else { Wanted::Smallest })?,
    ];
    let honest = Vec::from_iter(honest.iter().flatten().map(Verified::certificate));
    alter(&honest, &mut rng, |certificate, is_honest| {
        let kernel = dl::check(&asked, certificate.clone());
        let form = Some(dl::form(&asked));
        let export = export(document.theory(), asked.questions(), form, certificate);
        trials.push(Trial { export, is_honest, kernel, false_lines: Vec::new() });
    });
    Ok(())
}

/// Supports, changes, and repairs that keep what is negated, and alterations of them.
fn attack_negation(seed: u64, trials: &mut Vec<Trial>) -> Result<(), Fault> {
    let mut rng = Rng::with_seed(seed);
    let subject =
        Subject::new(&Case::Datalog(datalog::Case::to_explain(seed, Negation::Stratified)))?;
    let (document, mut honest) = (subject.document(), Vec::new());
    let Theory::Datalog(program) = subject.theory() else { unreachable!("the case is a program") };
    let reasoner = Reasoner::new(&document, Settings::default());
    let negated = program.under_negation(RelationId::below(program.relations.len()));
    let axioms = Vec::from_iter(AxiomId::below(program.axiom_count()));
    let is_negated = |axiom: &AxiomId| {
        let others = Vec::from_iter(axioms.iter().copied().filter(|it| it != axiom));
        !program.is_within(&negated, &others)
    };
    let keep = Vec::from_iter(axioms.iter().copied().filter(is_negated));
    for goal in rng.choose_multiple(subject.goals.chunks(1), 4) {
        let wanted = [Wanted::All, Wanted::Smallest, Wanted::One][rng.usize(..3)];
        let request = Request { wanted, through_negation: true, ..Request::default() };
        let keeping = Request { keep: keep.clone(), ..request.clone() };
        honest.extend(subject.explain(goal, Kind::Justifications, &request));
        honest.extend(subject.explain(goal, Kind::Repairs, &keeping));
        let asked = document.reread(goal).map_err(|it| it.to_string())?;
        let aim =
            if subject.truth(&goal[0]) == Some(Truth::Entailed) { Aim::Fail } else { Aim::Hold };
        let changed = reasoner.change(&asked, &[vec![0]], Some(aim), request);
        honest.extend(changed.ok().and_then(|it| Some(it.checked?.to_store().into_owned())));
    }
    alter(&Vec::from_iter(&honest), &mut rng, |certificate, is_honest| {
        trials.extend(Trial::of(&subject, &certificate, is_honest));
    });
    Ok(())
}

/// Submits the honest certificates, and up to [`ATTEMPTS`] blind alterations of them.
fn alter(honest: &[&Certificate], rng: &mut Rng, mut submit: impl FnMut(Certificate, bool)) {
    honest.iter().for_each(|&certificate| submit(certificate.clone(), true));
    let outlines = Vec::from_iter(honest.iter().map(|it| Outline::new(it)));
    let forge = |_| {
        let (outline, donor) = (rng.choice(&outlines)?, rng.choice(&outlines)?);
        outline.alter(donor, rng).filter(|forged| !honest.contains(&forged))
    };
    let forgeries = (0..4 * ATTEMPTS).filter_map(forge).take(ATTEMPTS as usize);
    forgeries.for_each(|forged| submit(forged, false));
}
