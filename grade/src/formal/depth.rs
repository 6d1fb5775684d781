//! The depth of a verified derivation.

use whycert_certs::datalog::Step;
use whycert_certs::{Claim, Evidence, Theory};
use whycert_kernel::Verified;
use whycert_verdict::{datalog_premises, el_citations};

/// The rules, or the axioms after the first, on the longest path to the goal of a claim.
pub(super) fn depth(theory: &Theory, verified: &Verified, claim: usize) -> Option<u32> {
    let Claim::Entailed { steps: roots, .. } = &verified.certificate().claims[claim] else {
        return None;
    };
    let mut depths: Vec<u32> = Vec::new();
    match (theory, &verified.certificate().evidence) {
        (Theory::Datalog(program), Evidence::Datalog(evidence)) => {
            for (step, premises) in
                evidence.steps.iter().zip(datalog_premises(program, evidence).iter())
            {
                let deepest = premises.iter().map(|&it| depths[it as usize]).max();
                depths.push(deepest.unwrap_or(0) + u32::from(matches!(step, Step::Rule(_))));
            }
        }
        (_, Evidence::El(evidence)) => {
            for (backs, part) in evidence.steps.iter().map(|&it| el_citations(it)) {
                let below = |back| depths[depths.len() - back as usize];
                let deepest = backs.into_iter().flatten().map(below).max();
                depths.push(deepest.unwrap_or(0) + u32::from(part.is_some()));
            }
            depths.iter_mut().for_each(|it| *it = it.saturating_sub(1));
        }
        _ => return None,
    }
    Some(roots.iter().map(|&it| depths[it as usize]).max().unwrap_or(0))
}
