//! The audit of a class hierarchy.

use std::time::Instant;

use rustc_hash::FxHashSet;
use whycert_certs::el::{ConceptId, NOTHING, THING};
use whycert_certs::{Lists, Text};
use whycert_engine::Reasoner;
use whycert_kernel::Statement;
use whycert_report::Run;
use whycert_syntax::{Document, Place};
use whycert_verdict::{Error, Result, Taxonomy, counted};

use crate::comparison::Comparison;
use crate::{Command, DEFAULT_LIMIT, Hierarchy, Subsumption};

type Pair = (ConceptId, ConceptId);

pub fn audit(run: &mut Run, document: &Document, text: &str, command: &Command) -> Result<()> {
    let file = &*command.file;
    let Document::Owl(ontology) = document else {
        return Err(Error::Usage("a taxonomy is for ontologies; a program has relations".into()));
    };
    let start = Instant::now();
    let claimed = Hierarchy::read(ontology, text, file)?;
    claimed.inputs.iter().for_each(|it| run.files.protect(it));
    run.report.seconds.read += start.elapsed().as_secs_f64();
    let claim = format!("{} is the class hierarchy of the ontology", file.display());
    run.report.pending = vec![claim.clone()];
    let reasoner = run.reasoner(document)?;
    let checked = reasoner.classify()?;
    run.conclude(&checked)?;
    let Some(taxonomy) = Taxonomy::of(&checked) else {
        return Err(Error::Undecided("the kernel reached a limit on the classification".into()));
    };

    let (limit, mut results) = (
        run.limit_or(DEFAULT_LIMIT),
        Comparison {
            noun: "subsumption",
            may_be_empty: command.allow_empty,
            ..Comparison::default()
        },
    );
    let basis = run.report.weigh(taxonomy.verdict);
    let no_stands = basis.is_verified();
    let (mut right, mut unsettled) = (FxHashSet::default(), 0);
    for &Subsumption { sub, sup, line } in &claimed.subsumptions {
        match taxonomy.subsumes(sub, sup) {
            Some(true) => _ = right.insert((sub, sup)),
            Some(false) if no_stands => results.wrong.add(limit, || {
                (ontology.subsumption_goal(sub, sup), Some(Place::line(file, line)))
            }),
            _ => unsettled += 1,
        }
    }
    results.right = right.len();
    for (sub, sup) in missing(&taxonomy, &right, claimed.is_closed) {
        results.missing.add(limit, || (ontology.subsumption_goal(sub, sup), None));
    }
    unsettled += judge_others(&reasoner, &claimed.others, (no_stands, limit), &mut results)?;
    let doubt = match unsettled {
        0 if no_stands && taxonomy.open().is_empty() => None,
        0 => Some("more subsumptions may hold".into()),
        _ => Some(format!(
            "{} can be neither proved nor refuted",
            counted(unsettled, "claimed axiom")
        )),
    };
    results.doubt = doubt.map(|it| (it, "unsettled"));
    results.report(run, &reasoner, basis, &claim)
}

/// Each pair that a closed list lacks; or the direct subsumptions that the claimed ones do not
/// imply, since those imply the rest.
fn missing(taxonomy: &Taxonomy, right: &FxHashSet<Pair>, is_closed: bool) -> Vec<Pair> {
    if is_closed {
        return taxonomy.pairs().filter(|pair| !right.contains(pair)).collect();
    }
    let mut wanted = vec![(THING, NOTHING)];
    if !taxonomy.is_inconsistent() {
        wanted = taxonomy.unsatisfiable().map(|class| (class, NOTHING)).collect();
        for class in taxonomy.classes().chain([THING]) {
            let above = taxonomy.equivalents(class).chain(taxonomy.direct_superclasses(class));
            wanted.extend(above.map(|sup| (class, sup)));
        }
    }
    let above = Lists::grouped(right.iter().copied());
    let is_implied = |&(sub, sup): &Pair| {
        let (mut seen, mut open) = (FxHashSet::default(), vec![THING, sub]);
        while let Some(class) = open.pop().filter(|&it| it != sup) {
            open.extend(above.of(class).iter().filter(|&&it| seen.insert(it)));
        }
        seen.contains(&sup)
    };
    wanted.retain(|pair| !right.contains(pair) && !is_implied(pair));
    wanted
}

/// Proves or refutes each axiom, and returns how many are left unsettled.
fn judge_others(
    reasoner: &Reasoner,
    others: &[(Text, Place)],
    (no_stands, limit): (bool, usize),
    results: &mut Comparison,
) -> Result<usize> {
    if others.is_empty() {
        return Ok(0);
    }
    let goals: Vec<_> = others.iter().map(|it| it.0.clone()).collect();
    let checked = match reasoner.prove(reasoner.document().reread(&goals)?) {
        Err(Error::Undecided(_)) => return Ok(others.len()),
        checked => checked?,
    };
    let mut unsettled = others.len();
    for finding in checked.findings() {
        match finding.statement {
            Statement::Entailed(_) => results.right += 1,
            Statement::NotEntailed(goal) if no_stands => {
                let (text, place) = others[goal as usize].clone();
                results.wrong.add(limit, || (text, Some(place)));
            }
            _ => continue,
        }
        unsettled -= 1;
    }
    Ok(unsettled)
}
