//! Lists of justifications and of repairs.

use whycert_certs::{Claim, Coverage, GoalId, Lists};
use whycert_prover::dl;
use whycert_prover::explain::{Kind, Request, Stats};
use whycert_syntax::Asked;
use whycert_verdict::{Checked, Error, Result};

use crate::logic::dl_form_for_ranges;
use crate::{Goals, Reasoner};

/// The prover can find sets far faster than the kernel checks them. So that a run ends soon after
/// a stop, an unfinished list then keeps its first sets, up to this many axioms in all.
const MEMBERS_AFTER_STOP: usize = 1 << 19;

/// Verified lists of justifications or repairs.
pub struct Explained<'a> {
    /// A claim for each group of goals, unless the prover was stopped before it found a set.
    pub checked: Checked<'a>,
    /// What the search for each claim cost, on the prover's word.
    pub stats: Vec<Stats>,
}

impl<'a> Reasoner<'a> {
    /// Justifications of each goal.
    ///
    /// ```
    /// use whycert_engine::{Reasoner, Settings, view::Sets};
    /// use whycert_kernel::{Extent, Statement};
    /// use whycert_prover::explain::{Request, Wanted};
    /// use whycert_syntax::Document;
    ///
    /// let document = Document::parse("a. b. c :- a. c :- b.", "two.dl".as_ref())?;
    /// let all = Request { wanted: Wanted::All, ..Request::default() };
    /// let found = Reasoner::new(&document, Settings::default()).justify(&["c"], all)?;
    /// let finding = found.checked.findings().next().unwrap();
    /// let Statement::Justifications(list) = &finding.statement else { unreachable!() };
    /// assert!(matches!(list.extent, Extent::All));
    /// assert_eq!(Sets::new(&document, &list.sets).len(), 2);
    /// # Ok::<(), whycert_verdict::Error>(())
    /// ```
    pub fn justify(&self, goals: impl Goals<'a>, request: Request) -> Result<Explained<'a>> {
        let asked = goals.ask(self.document())?;
        let groups: Vec<_> = asked.goals().map(|goal| vec![goal]).collect();
        self.explain(Kind::Justifications, asked, &groups, request)
    }

    /// Repairs that end all the goals at once.
    pub fn repair(&self, goals: impl Goals<'a>, request: Request) -> Result<Explained<'a>> {
        let asked = goals.ask(self.document())?;
        let group = asked.goals().collect();
        self.explain(Kind::Repairs, asked, &[group], request)
    }

    /// A list for each group of goals. An empty `request.order` means source order.
    pub fn explain(
        &self,
        kind: Kind,
        asked: Asked<'a>,
        groups: &[Vec<GoalId>],
        mut request: Request,
    ) -> Result<Explained<'a>> {
        refuse_variables(&asked)?;
        if request.order.is_empty() {
            request.order = self.document().source_order();
        }
        let mut stats = Vec::new();
        let mut attempt = |asked, in_dl: bool| {
            self.certify(asked, true, |asked, budget| {
                let mut found = match in_dl.then(|| dl_form_for_ranges(asked)).flatten() {
                    Some(form) => dl::explain(form, kind, groups, &request, budget)?,
                    None => self.provers(asked, budget).explain(kind, groups, &request)?,
                };
                if budget.allows(0).is_err() {
                    shorten(&mut found.proof.claims, MEMBERS_AFTER_STOP);
                }
                stats = found.stats;
                Ok(found.proof)
            })
        };
        let checked = match attempt(asked.clone(), false) {
            Err(Error::Fault(_)) if dl_form_for_ranges(&asked).is_some() => attempt(asked, true),
            first => first,
        }?;
        Ok(Explained { checked, stats })
    }
}

pub(crate) fn refuse_variables(asked: &Asked) -> Result<()> {
    let Some(goal) = asked.goals().find(|&goal| asked.has_variables(goal)) else { return Ok(()) };
    let goal = asked.goal_text(goal);
    Err(Error::Usage(format!("{goal} has variables; `prove` lists its answers")))
}

/// Cuts each list that is not complete after the set which brings it to so many `members`.
fn shorten(claims: &mut [Claim], members: usize) {
    for claim in claims {
        if let Claim::Justifications(list) | Claim::Repairs(list) | Claim::Supports(list) = claim
            && matches!(list.coverage, Coverage::Some | Coverage::Smallest(_))
            && list.sets.items().len() > members
        {
            let mut sets = Lists::default();
            for set in list.sets.iter() {
                if sets.items().len() < members {
                    sets.push(set.iter().copied());
                }
            }
            (list.sets, list.coverage) = (sets, Coverage::Some);
        }
    }
}

#[cfg(test)]
mod tests {
    use whycert_certs::{AxiomId, Claim, Coverage, Explanation};

    #[test]
    fn only_an_unfinished_list_is_shortened() {
        let claim = |sets: &[[u32; 2]], coverage| {
            let sets = sets.iter().map(|set| set.map(AxiomId)).collect();
            Claim::Repairs(Explanation { goals: vec![0], keep: Vec::new(), sets, coverage })
        };
        let sets = [[0, 1], [0, 2], [1, 2]];
        let complete = claim(&sets, Coverage::AllBySweep(AxiomId::below(3).collect()));
        let mut claims = [claim(&sets, Coverage::Some), complete.clone()];
        super::shorten(&mut claims, 3);
        assert_eq!(claims, [claim(&sets[..2], Coverage::Some), complete]);
    }
}
