//! A claimed justification or repair.

mod boundary;
mod evidence;
pub(crate) mod report;

pub use evidence::examine;

use std::path::{Path, PathBuf};

use whycert_certs::AxiomId;
use whycert_kernel::{Finding, Statement, Verified};
use whycert_prover::explain::Kind;
use whycert_syntax::owl::{Format, Notation};
use whycert_syntax::{Document, Error, Place};

use crate::read::{Earlier, axioms_in_line, is_comment};
use boundary::Boundary;

/// A set of axioms as it was read.
#[derive(Clone, Debug, Default)]
pub struct ClaimedSet {
    /// The files that it was read from, if it is an ontology: its imports too.
    pub inputs: Vec<PathBuf>,
    /// Those that the theory has, ascending.
    pub axioms: Vec<AxiomId>,
    /// Each entry that is no axiom of the theory.
    pub inventions: Vec<Error>,
    /// It says to remove an axiom, or calls itself a repair.
    pub removes: bool,
    /// It calls itself a justification, or says that it entails something.
    pub justifies: bool,
}

/// What the kernel verified about a claimed set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SetVerdict {
    /// It suffices, and no part of it does.
    Minimal,
    /// It suffices without all these.
    Spare(Vec<AxiomId>),
    /// A justification needs these too, or these still entail a goal after the repair.
    Insufficient(Vec<AxiomId>),
    /// The theory entails no goal, so there is nothing to justify.
    NotEntailed,
}

impl ClaimedSet {
    /// Reads an ontology, or lines that hold axioms or their numbers.
    pub fn read(document: &Document, text: &str, file: &Path) -> Result<ClaimedSet, Error> {
        let (mut set, mut found) = (ClaimedSet::default(), Vec::new());
        if let (Document::Owl(own), Some(format)) = (document, Format::detect(text)) {
            let other = own.parse_goals(text, format, file)?;
            set.inputs = other.inputs();
            found.extend(other.source_order().into_iter().map(|axiom| {
                own.find_axiom(&other.axiom_in(axiom, Notation::Canonical)).map_err(|_| {
                    let message = format!("the ontology has no axiom {}", other.axiom_text(axiom));
                    other.axiom_place(axiom).error(message)
                })
            }));
        } else {
            let order = document.source_order();
            let (mut boundary, mut earlier) = (Boundary::default(), Earlier::default());
            let mut says_one = None;
            for (line, text) in (1..).zip(text.lines()) {
                let second = || {
                    let message =
                        "a second set seems to start here; audit each in a file of its own";
                    Err(Place::line(file, line).error(message))
                };
                if is_comment(text) {
                    if boundary.is_in_comment(text) {
                        return second();
                    }
                    continue;
                }
                let placed =
                    |it: Result<_, String>| it.map_err(|it| Place::line(file, line).error(it));
                let listed =
                    axioms_in_line(document, &order, text, &mut earlier).map_err(|excess| {
                        Place::line(file, line).error(format!(
                            "this line says more than its axioms, and `{excess}` was not read"
                        ))
                    })?;
                if boundary.is_in(&listed) {
                    return second();
                }
                let frame = listed.frame.to_lowercase();
                let says = |words: &str| words.split(' ').any(|it| frame.contains(it));
                set.removes |= says("remove delete drop repair");
                set.justifies |= says("justification entail derive gives");
                says_one = says_one.or(listed.says_one.then_some(line));
                earlier.labels.extend(listed.label);
                earlier.entries.extend(listed.entries.iter().map(|it| it.as_ref().ok().copied()));
                found.extend(listed.entries.into_iter().map(placed));
            }
            if let Some(line) = says_one.filter(|_| found.len() != 1) {
                let message = format!("this line says `one`, and {} are listed", found.len());
                return Err(Place::line(file, line).error(message));
            }
        }
        for entry in found {
            entry.map_or_else(|it| set.inventions.push(it), |it| set.axioms.push(it));
        }
        set.axioms.sort_unstable();
        set.axioms.dedup();
        Ok(set)
    }
}

impl SetVerdict {
    /// Reads the claim of [`examine`] about an ascending `set`. None if
    /// the kernel verified nothing that bears on it. Mind the qualifications of its verdict.
    pub fn of(kind: Kind, set: &[AxiomId], verified: &Verified) -> Option<SetVerdict> {
        let Finding { statement, .. } = verified.outcomes().first()?.as_ref().ok()?;
        let (found_kind, list) = match statement {
            Statement::Justifications(list) => (Kind::Justifications, list),
            Statement::Repairs(list) => (Kind::Repairs, list),
            _ => return None,
        };
        let (found, is_free) = (list.sets.get(0)?, list.keep.is_empty());
        let shared = found.iter().filter(|it| set.binary_search(it).is_ok()).count();
        let spare = set.iter().copied().filter(|it| found.binary_search(it).is_err());
        match (kind, found_kind) {
            _ if kind == found_kind && is_free && found == set => Some(SetVerdict::Minimal),
            _ if kind == found_kind && is_free && shared == found.len() => {
                Some(SetVerdict::Spare(spare.collect()))
            }
            (Kind::Justifications, Kind::Justifications)
                if list.keep == set && !found.is_empty() =>
            {
                Some(SetVerdict::Insufficient(found.to_vec()))
            }
            (Kind::Repairs, Kind::Justifications) if is_free && shared == 0 => {
                Some(SetVerdict::Insufficient(found.to_vec()))
            }
            (Kind::Justifications, Kind::Repairs) if is_free && found.is_empty() => {
                Some(SetVerdict::NotEntailed)
            }
            _ => None,
        }
    }
}
