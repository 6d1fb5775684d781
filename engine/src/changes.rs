//! Repairs through negation, which may add input facts, and may make goals hold.

use std::sync::Arc;

use whycert_certs::datalog::{Aim, Constant, Value};
use whycert_certs::{AxiomId, Coverage, GoalId, Text};
use whycert_prover::datalog::{Repairs, certify_repairs, find_repairs};
use whycert_prover::explain::Request;
use whycert_prover::{self as prover, Budget};
use whycert_syntax::Asked;
use whycert_verdict::{Checked, Error, Result};

use crate::lists::refuse_variables;
use crate::{Reasoner, Uncertified};

/// Verified repairs through negation.
pub struct Changed<'a> {
    /// A claim for each group of goals that has a repair, or provably none. Its goals are those that
    /// were asked about, and then the facts that repairs add.
    pub checked: Option<Checked<'a>>,
    /// For each group: whether, on the prover's word, no other repair is minimal and does with the
    /// values that the program and the goals have.
    pub is_exhaustive: Vec<bool>,
}

/// Whether no removal outside the ascending `keep`, and no added fact, could change a negation or an
/// aggregate on which the goals depend. [`Reasoner::explain`] then gives their repairs.
pub fn has_plain_repairs(asked: &Asked, keep: &[AxiomId]) -> bool {
    let Asked::Datalog(_, asked) = asked else { return true };
    let relations = Vec::from_iter(asked.datalog().goals.iter().map(|it| it.atom.relation));
    prover::datalog::has_plain_repairs(asked.document().program(), &relations, keep)
}

impl<'a> Reasoner<'a> {
    /// For each group of a program's goals, sets of removals and added input facts that make them all
    /// hold, or all fail. With no `aim` they are to fail, unless they all do already.
    ///
    /// ```
    /// use whycert_engine::{Reasoner, Settings, view::Edit};
    /// use whycert_syntax::Document;
    ///
    /// let text = "user(bob). banned(bob). allowed(X) :- user(X), not banned(X).";
    /// let document = Document::parse(text, "access.dl".as_ref())?;
    /// let (reasoner, asked) = (Reasoner::new(&document, Settings::default()), document.ask(&["allowed(bob)"])?);
    /// let checked = reasoner.change(&asked, &[vec![0]], None, Default::default())?.checked.unwrap();
    /// let repairs = Edit::sets(&checked, checked.findings().next().unwrap());
    /// assert_eq!(repairs[0][0].to_string(), "remove [2] banned(bob).  (access.dl:1)");
    /// # Ok::<(), whycert_verdict::Error>(())
    /// ```
    pub fn change(
        &self,
        asked: &Asked<'a>,
        groups: &[Vec<GoalId>],
        aim: Option<Aim>,
        mut request: Request,
    ) -> Result<Changed<'a>> {
        let Asked::Datalog(_, own) = asked else {
            return Err(Error::Usage("only the goal of a program can be made to hold".into()));
        };
        refuse_variables(asked)?;
        let (document, program) = (self.document(), own.document().program());
        if !program.choices.is_empty() {
            let why = "a program with choices or functors has no repairs that add facts";
            return Err(Error::Undecided(why.into()));
        }
        request.keep.sort_unstable();
        request.keep.dedup();
        if request.order.is_empty() {
            request.order = document.source_order();
        }
        let text = |relation, row: &[Value], computed: &[Constant]| {
            own.printer(computed).fact(relation, row)
        };
        let admits = |relation, row: &[Value], computed: &[Constant]| {
            document.ask(&[&text(relation, row, computed)]).is_ok()
        };
        let start = self.enter("Searching for repairs");
        let (budget, mut all) = (&self.settings().budget, Vec::new());
        for goals in groups {
            match find_repairs(program, own.datalog(), (goals, aim), (&request, &admits), budget) {
                Err(prover::Error::Stopped) if !all.is_empty() => break,
                found => all.push(found.map_err(|it| self.word(Uncertified::Prover(it)))?),
            }
        }
        let mut is_exhaustive = Vec::from_iter(all.iter().map(|it| it.is_exhaustive));
        is_exhaustive.resize(groups.len(), false);

        let (mut goals, mut lists) = (asked.questions().texts(), Vec::<(&Repairs, _)>::new());
        for found in all.iter().filter(|it| !it.sets.is_empty() || it.coverage != Coverage::Some) {
            let first = goals.len() as GoalId;
            let added =
                found.added.iter().map(|(relation, row)| text(*relation, row, &found.constants));
            goals.extend(added.map(Text::from));
            lists.push((found, Vec::from_iter(first..goals.len() as GoalId)));
        }
        if lists.is_empty() {
            return Ok(Changed { checked: None, is_exhaustive });
        }
        let searched = self.since(start);
        let mut checked = self.certify(document.reread(&goals)?, false, |asked, budget| {
            let Asked::Datalog(_, asked) = asked else { unreachable!("the document is a program") };
            // What was found before a stop is written out in the time that the kernel has.
            let budget =
                Budget { stop: Arc::clone(&self.settings().kernel.stop), ..budget.clone() };
            certify_repairs(program, asked.datalog(), &lists, &request.keep, &budget)
        })?;
        checked.seconds.prove += searched;
        Ok(Changed { checked: Some(checked), is_exhaustive })
    }
}
