//! Explanations from recorded inferences: which search to run, and which evidence to give.

use rayon::prelude::*;
use whycert_certs::{AxiomId, Coverage, Lists};

use super::circuit::{Circuit, Lanes};
use super::dualise::Dualiser;
use super::simplify::{self, Ranks};
use super::{
    Answer, Kind, Method, Request, Stats, Var, Wanted, evidence, independent, reiter, witness,
};
use crate::{Budget, Error, Inferences};

/// The work of the first attempt to dualise, and the steps of the first sweep.
const FIRST_WORK: u64 = 1 << 21;
const FIRST_STEPS: usize = 1 << 18;
/// The steps of the last sweep, which bound its memory.
const LAST_STEPS: usize = 1 << 22;

/// The justifications or repairs of [`Inferences::GOAL`].
///
/// Fails only if the run is stopped before any is found.
pub fn trace(
    kind: Kind,
    inferences: &Inferences,
    request: &Request,
    budget: &Budget,
) -> Result<Answer, Error> {
    Explainer::new(kind, request, budget).explain(inferences)
}

/// Sets of a circuit's [`Var`]s, and what can be shown about the others.
type Traced = (Lists<Var>, Option<Coverage>);

fn answer(circuit: &Circuit, (sets, coverage): Traced) -> Answer {
    let coverage = coverage.unwrap_or(Coverage::Some);
    Answer::new(&sets, coverage, Stats::default(), &circuit.axioms)
}

/// What the goals of one batch share.
pub(crate) struct Explainer<'a> {
    kind: Kind,
    request: &'a Request,
    ranks: Ranks,
    budget: &'a Budget,
}

impl<'a> Explainer<'a> {
    pub fn new(kind: Kind, request: &'a Request, budget: &'a Budget) -> Explainer<'a> {
        Explainer { kind, request, ranks: Ranks::new(request), budget }
    }

    /// The kept axioms, ascending.
    pub fn keep(&self) -> &[AxiomId] {
        &self.ranks.keep
    }

    pub fn explain(&self, inferences: &Inferences) -> Result<Answer, Error> {
        let circuit = simplify::simplified(&simplify::circuit(inferences, &self.ranks));
        if self.request.method == Method::Trace {
            let is_one_repair = self.kind == Kind::Repairs
                && matches!(self.request.wanted, Wanted::One | Wanted::Smallest);
            return match is_one_repair.then(|| independent::split(&circuit)).flatten() {
                Some(pieces) => Ok(self.repair_each(&pieces)?.renamed(&circuit.axioms)),
                None => Ok(answer(&circuit, self.trace(&circuit)?)),
            };
        }
        // The circuit's axioms are a module: every justification lies within them.
        let vars = Vec::from_iter(AxiomId::below(circuit.vars()));
        let oracle = &mut Lanes::new(&circuit);
        let answer = reiter::explain(self.kind, oracle, &vars, self.request.wanted, self.budget)?;
        Ok(answer.renamed(&circuit.axioms))
    }

    /// Every piece has some repair before any gets a smaller one, so that a stop leaves an answer.
    fn repair_each(&self, pieces: &[Circuit]) -> Result<Answer, Error> {
        let any = |piece| witness::find(&mut Lanes::new(piece), Kind::Repairs, &[], self.budget);
        let fallbacks = pieces.iter().map(any).collect::<Result<Vec<_>, _>>()?;
        let best = |(piece, fallback): (&Circuit, Option<Vec<Var>>)| {
            answer(piece, self.trace(piece).unwrap_or_else(|_| (Lists::from_iter(fallback), None)))
        };
        Ok(independent::join(&pieces.par_iter().zip(fallbacks).map(best).collect::<Vec<_>>()))
    }

    fn trace(&self, circuit: &Circuit) -> Result<Traced, Error> {
        let (kind, wanted, limit) = (self.kind, self.request.wanted, self.request.wanted.limit());
        let mut search = Dualiser::new(circuit, self.budget);
        if search.discover(kind, &[])?.is_none() {
            search.discover(kind.dual(), &[])?;
            let none = Lists::default();
            return Ok((Lists::default(), evidence::all(&none, search.found(kind.dual()))));
        }

        // Once the limit is met, further work only serves to make the sets smaller.
        let (for_all, for_smallest) = match wanted {
            Wanted::One => (0, 1 << 22),
            Wanted::Smallest => (1 << 26, 1 << 34),
            Wanted::All | Wanted::UpTo(_) => (1 << 26, 1 << 28),
        };
        // Neither search is always the quicker, so they take turns, each four times the last.
        let (mut work, mut steps) = (FIRST_WORK, FIRST_STEPS);
        let mut holds_smallest = false;
        while !holds_smallest {
            let deadline = search.work() + work;
            if search.find_all(&|it| it.work() > deadline) {
                let shown = search.found(kind).smallest(limit);
                holds_smallest = true;
                if shown.len() == search.found(kind).len()
                    && let Some(coverage) = evidence::all(&shown, search.found(kind.dual()))
                {
                    return Ok((shown, Some(coverage)));
                }
            }
            if !holds_smallest
                && steps <= LAST_STEPS
                && let Some((diagram, all)) = search.sweep(kind, limit, steps)
            {
                if diagram.count(all) <= limit {
                    let coverage = evidence::swept(diagram, all);
                    return Ok((search.found(kind).smallest(limit), Some(coverage)));
                }
                holds_smallest = true;
            }
            if search.is_spent() || (search.found(kind).len() >= limit && search.work() > for_all) {
                break;
            }
            (work, steps) = (work.saturating_mul(4), steps.saturating_mul(4));
        }

        // If the smallest sets are known, this only gathers the blockers that show it.
        let (count, work) = match holds_smallest && wanted != Wanted::Smallest {
            true => (1, FIRST_WORK),
            false => (limit, for_smallest),
        };
        if search.found(kind).len() >= count {
            let deadline = search.work() + work;
            search.find_smallest(kind, count, &|it| it.work() > deadline);
        }
        let shown = search.found(kind).smallest(limit);
        let coverage = evidence::smallest(shown.of(0).len(), search.found(kind.dual()), wanted);
        Ok((shown, coverage))
    }
}
