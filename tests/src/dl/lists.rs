//! Lists by evidence, against the verdict on every subset of the axioms.

use whycert_certs::AxiomId;
use whycert_kernel::{Extent, Statement, Verified};
use whycert_prover::explain::{Kind, Request, Wanted};
use whycert_syntax::{Asked, Document};

use super::{Case, ask, certify, decide};
use crate::judge::judge_list;
use crate::subsets::{Subset, Table, chosen};
use crate::{Fault, Tally};

/// Brute force is left to ontologies with no more axioms than this.
const MOST_AXIOMS: usize = 8;

/// Which subsets entail one of the goals. Each is read and decided as an ontology of its own.
pub fn brute_force(document: &Document, goals: &[String]) -> Option<Table> {
    let count = Some(document.theory().axiom_count()).filter(|&it| it <= MOST_AXIOMS)?;
    Table::new(count, |set: Subset| {
        let answers =
            decide(&document.without(&chosen(AxiomId::below(count), !set)), goals).ok()?;
        answers.into_iter().try_fold(false, |any, answer| Some(answer? || any))
    })
}

/// A verified list for the first goal, unless nothing was found.
pub fn list(asked: &Asked, kind: Kind, request: &Request) -> Result<Option<Verified>, Fault> {
    certify(asked, |form, budget| {
        Ok(whycert_prover::dl::explain(form, kind, &[vec![0]], request, budget)?.proof)
    })
}

/// Compares all justifications and all repairs of a goal that the seed's ontology entails.
pub fn compare_lists(seed: u64, tally: &mut Tally) -> Result<(), Fault> {
    let case = Case::random(seed, 6);
    let (document, mut questions) = (case.read()?, case.questions());
    fastrand::Rng::with_seed(seed).shuffle(&mut questions);
    let entailed = decide(&document, &questions)?.iter().position(|it| *it == Some(true));
    let goal = entailed.map(|position| &questions[position..=position]);
    let Some((goal, table)) = goal.and_then(|it| Some((it, brute_force(&document, it)?))) else {
        tally.count("no goal is entailed, or brute force fails");
        return Ok(());
    };
    let (asked, request) =
        (ask(&document, goal)?, Request { wanted: Wanted::All, ..Request::default() });
    for (kind, expected) in
        [(Kind::Justifications, table.justifications(0)), (Kind::Repairs, table.repairs(0))]
    {
        let verified = list(&asked, kind, &request)?;
        let finding = verified.iter().flat_map(|it| it.outcomes().iter().flatten()).next();
        tally.count(match finding.map(|it| &it.statement) {
            Some(Statement::Justifications(found) | Statement::Repairs(found)) => {
                judge_list(found, &expected).map_err(|it| format!("{it}: {goal:?} in {case:?}"))?;
                if found.extent == Extent::All { "agree" } else { "undecided" }
            }
            _ => "undecided",
        });
    }
    Ok(())
}
