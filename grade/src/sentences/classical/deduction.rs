//! Natural deduction over clauses: whether a claim is one inference away from what has been said.
//!
//! A text does not mark where an assumption ends. So each line carries the assumptions that it
//! rests on, and an inference that discharges one closes it.

use std::cmp::Reverse;

use super::clauses::{Clause, Sequent, clause};
use crate::sentences::rules::{Row, opposite};

/// Something that the proof has established.
#[derive(Clone, Default)]
pub struct Line {
    /// Empty for a contradiction.
    pub claim: Clause,
    pub assumptions: Vec<Row>,
    /// The steps that state it.
    pub steps: Vec<usize>,
    /// If it only repeats an earlier line, the steps that state that.
    pub origin: Option<Vec<usize>>,
    pub is_rule: bool,
}

impl Line {
    /// What it says whatever is assumed.
    pub fn discharged(&self) -> Clause {
        clause(self.assumptions.iter().map(|&it| opposite(it)).chain(self.claim.iter().copied()))
    }
}

/// How a claim follows.
#[derive(Default)]
pub struct Inference {
    /// Positions among the lines.
    pub premises: Vec<usize>,
    pub assumptions: Vec<Row>,
    /// The assumptions that it discharges.
    closed: Vec<Row>,
}

#[derive(Default)]
pub struct Deduction {
    pub lines: Vec<Line>,
    /// The assumptions in force, in the order in which they were made.
    pub open: Vec<Row>,
    /// Each inference so far, for the kernel to verify.
    pub sequents: Vec<Sequent>,
}

impl Deduction {
    /// The inference that leaves the fewest assumptions. Of those it prefers one that closes an
    /// assumption, then one that uses the last, and then the latest premises.
    pub fn infer(&self, claim: &Clause) -> Option<Inference> {
        let found = (0..self.lines.len()).filter_map(|main| self.infer_from(main, claim));
        found.min_by_key(|it| {
            let uses_last = self.open.last().is_some_and(|last| it.assumptions.contains(last));
            let latest = it.premises.iter().max().copied();
            (it.assumptions.len(), it.closed.is_empty(), !uses_last, Reverse(latest))
        })
    }

    /// Each disjunct of the main premise must be in the claim, be denied by another line or, if
    /// that premise is no rule, be a case that leads to the claim.
    fn infer_from(&self, main: usize, claim: &Clause) -> Option<Inference> {
        let (line, mut inference) = (&self.lines[main], Inference::default());
        let mut bears_on_claim = line.claim.iter().any(|it| claim.contains(it));
        let may_have_cases = !line.is_rule && line.claim.len() > 1;
        (bears_on_claim || may_have_cases || line.claim.is_empty()).then_some(())?;
        self.is_usable(line, claim, None).then_some(())?;
        self.cite(main, claim, None, &mut inference);
        for &disjunct in line.claim.iter().filter(|it| !claim.contains(it)) {
            let is_denial = |it: &Line| it.claim == [opposite(disjunct)];
            let is_case = |it: &Line| {
                let is_discharged = |row: &Row| *row == opposite(disjunct) || claim.contains(row);
                let is_about = it.assumptions.contains(&disjunct)
                    || it.is_rule
                        && it.claim.contains(&opposite(disjunct))
                        && !self.open.contains(&disjunct);
                may_have_cases && is_about && it.claim.iter().all(is_discharged)
            };
            let sides = self.lines.iter().enumerate().filter(|(_, it)| {
                (is_denial(it) || is_case(it)) && self.is_usable(it, claim, Some(disjunct))
            });
            let others = |it: &Line| it.assumptions.iter().filter(|&&it| it != disjunct).count();
            // A case that is written out wins over its bare rule.
            let (side, own) =
                sides.min_by_key(|&(at, it)| (others(it), it.is_rule, Reverse(at)))?;
            bears_on_claim |= !is_denial(own) && !own.claim.is_empty();
            self.cite(side, claim, Some(disjunct), &mut inference);
        }
        // A contradiction refutes an assumption, and shows nothing else.
        let refutes = line.claim.is_empty() && !inference.closed.is_empty();
        (bears_on_claim || refutes).then_some(inference)
    }

    fn is_usable(&self, line: &Line, claim: &Clause, case: Option<Row>) -> bool {
        line.assumptions.iter().all(|&it| self.open.contains(&it) || discharges(claim, case, it))
    }

    fn cite(&self, line: usize, claim: &Clause, case: Option<Row>, inference: &mut Inference) {
        inference.premises.push(line);
        for &assumption in &self.lines[line].assumptions {
            if discharges(claim, case, assumption) {
                inference.closed.push(assumption);
            } else if !inference.assumptions.contains(&assumption) {
                inference.assumptions.push(assumption);
            }
        }
    }

    /// Adds a line that an inference gives.
    pub fn conclude(&mut self, line: Line, inference: Inference) {
        let line = Line { assumptions: inference.assumptions, ..line };
        self.open
            .retain(|it| !inference.closed.contains(it) && !discharges(&line.claim, None, *it));
        let premises = inference.premises.iter().map(|&it| self.lines[it].discharged()).collect();
        self.sequents.push(Sequent { premises, conclusion: line.discharged() });
        self.add(line);
    }

    /// Adds a line, and the contradiction that it makes with an earlier one.
    pub fn add(&mut self, line: Line) {
        let is_opposite = |it: &Line| {
            matches!(line.claim[..], [fact] if it.claim == [opposite(fact)])
                && self.is_usable(it, &Clause::new(), None)
        };
        let opposed = self.lines.iter().rposition(is_opposite);
        self.lines.push(line);
        if let Some(opposed) = opposed {
            let (mut inference, mut contradiction) = (Inference::default(), Line::default());
            for premise in [opposed, self.lines.len() - 1] {
                self.cite(premise, &Clause::new(), None, &mut inference);
                contradiction.steps.extend(&self.lines[premise].steps);
            }
            self.conclude(contradiction, inference);
        }
    }
}

/// An assumption ends where the claim denies it, or where it is the case that is being closed.
fn discharges(claim: &Clause, case: Option<Row>, assumption: Row) -> bool {
    case == Some(assumption) || claim.contains(&opposite(assumption))
}
