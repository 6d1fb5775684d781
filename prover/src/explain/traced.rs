//! Explanations from recorded inferences: which search to run, and which evidence to give.

use whycert_certs::{AxiomId, Coverage, Lists};

use super::circuit::{Circuit, Lanes};
use super::dualise::Dualiser;
use super::simplify::{self, Ranks};
use super::{Answer, Kind, Method, Request, Stats, Var, Wanted, evidence, reiter, sweep};
use crate::{Budget, Error, Inferences};

/// With this many blockers, and many more of them than listed sets, a sweep is worth a try.
const FLOOD: usize = 1 << 16;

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
        let raw = simplify::circuit(inferences, &self.ranks);
        let circuit = simplify::simplified(&raw);
        if self.request.method == Method::Trace {
            return self.dualise(&raw, &circuit);
        }
        // The circuit's axioms are a module: every justification lies within them.
        let vars: Vec<Var> = (0..circuit.vars() as Var).collect();
        let oracle = &mut Lanes::new(&circuit);
        let answer = reiter::explain(self.kind, oracle, &vars, self.request.wanted, self.budget)?;
        Ok(answer.renamed(&circuit.axioms))
    }

    fn dualise(&self, raw: &Circuit, circuit: &Circuit) -> Result<Answer, Error> {
        let (kind, wanted, limit) = (self.kind, self.request.wanted, self.request.wanted.limit());
        let mut search = Dualiser::new(circuit, self.budget);
        if search.discover(kind, &[])?.is_none() {
            search.discover(kind.dual(), &[])?;
            let coverage = evidence::all(&Lists::default(), search.found(kind.dual()));
            return Ok(answer(Lists::default(), coverage, circuit));
        }

        // Once the limit is met, further work only serves to make the sets smaller.
        let (for_all, for_smallest) = match wanted {
            Wanted::One => (1 << 20, 1 << 22),
            Wanted::Smallest => (1 << 25, 1 << 34),
            Wanted::All | Wanted::UpTo(_) => (1 << 24, 1 << 28),
        };
        let deadline = search.work() + for_all;
        let enough = |it: &Dualiser| it.found(kind).len() >= limit && it.work() > deadline;
        let floods =
            |it: &Dualiser| it.found(kind.dual()).len() > FLOOD + 16 * it.found(kind).len();
        let mut complete = search.find_all(&|it| enough(it) || floods(it));
        let flooded = !complete && floods(&search) && limit > 1;
        if flooded {
            if let Some(answer) = self.sweep(raw) {
                return Ok(answer);
            }
            complete = search.find_all(&enough);
        }
        if !complete && search.found(kind).len() >= limit {
            let deadline = search.work() + for_smallest;
            search.find_smallest(kind, limit, &|it| it.work() > deadline);
        }

        let (listed, blockers) = (search.found(kind), search.found(kind.dual()));
        let shown = listed.smallest(limit);
        if complete && listed.len() <= limit {
            if let Some(coverage) = evidence::all(&shown, blockers) {
                return Ok(answer(shown, Some(coverage), circuit));
            } else if !flooded && let Some(answer) = self.sweep(raw) {
                return Ok(answer);
            }
        }
        let coverage = evidence::smallest(shown.of(0).len(), blockers, wanted);
        Ok(answer(shown, coverage, circuit))
    }

    /// The kernel sweeps a graph that is not simplified, so that is the one to try.
    fn sweep(&self, raw: &Circuit) -> Option<Answer> {
        let all = sweep::all(raw, self.kind, self.budget)?;
        let shown = all.smallest(self.request.wanted.limit());
        let coverage = (shown.len() == all.len()).then_some(Coverage::AllBySweep);
        Some(answer(shown, coverage, raw))
    }
}

fn answer(sets: Lists<Var>, coverage: Option<Coverage>, circuit: &Circuit) -> Answer {
    let coverage = coverage.unwrap_or(Coverage::Some);
    Answer { sets, coverage, stats: Stats::default() }.renamed(&circuit.axioms)
}
