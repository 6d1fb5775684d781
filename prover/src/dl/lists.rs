//! Justifications and repairs, by Reiter's hitting-set tree. Each question that it asks of a subset
//! of the axioms is answered by a proof or a model, and those are the evidence.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashSet;
use whycert_certs::dl::{self, Axioms, Ontology};
use whycert_certs::{AxiomId, Blockers, Claim, Coverage, Evidence, Explanation, GoalId, Id, Lists};

use super::decide::{Decision, decide};
use super::steps::Written;
use crate::explain::{Kind, Request, Stats, Wanted};
use crate::{Budget, Error, Explained, Proof};

/// The most nodes of a tree.
const MAX_NODES: usize = 1 << 18;
/// So many searches are spent on a smallest repair, where any would do.
const FEW_SEARCHES: usize = 100;
/// The most nodes and edges that the models may have together.
const MAX_EVIDENCE: usize = 10_000_000;

type Set = Vec<AxiomId>;

/// A list for each group of goals, unless nothing is found for it.
pub fn explain(
    ontology: &Ontology,
    kind: Kind,
    groups: &[Vec<GoalId>],
    request: &Request,
    budget: &Budget,
) -> Result<Explained, Error> {
    let mut oracle = Oracle::new(ontology, budget);
    let (mut claims, mut stats) = (Vec::new(), Vec::new());
    for goals in groups {
        if let Some(list) = oracle.list(kind, goals, request) {
            claims.push(if kind == Kind::Repairs {
                Claim::Repairs(list)
            } else {
                Claim::Justifications(list)
            });
            stats.push(oracle.stats);
        }
    }
    oracle.finish(claims).map(|proof| Explained { proof, stats })
}

/// One claim of one set, which shows what a claimed justification or repair is worth: a minimal
/// part of it, what it lacks, a justification that survives it, or that no goal is entailed.
pub fn examine(
    ontology: &Ontology,
    kind: Kind,
    goals: &[GoalId],
    set: &[AxiomId],
    budget: &Budget,
) -> Result<Proof, Error> {
    let mut oracle = Oracle { goals: ascending(goals), ..Oracle::new(ontology, budget) };
    let claim = oracle.examine(kind, ascending(set)).map(|(kind, found)| {
        let (goals, keep, sets) = (goals.to_vec(), oracle.keep.clone(), Lists::from_iter([found]));
        let list = Explanation { goals, keep, sets, coverage: Coverage::Some };
        if kind == Kind::Repairs { Claim::Repairs(list) } else { Claim::Justifications(list) }
    });
    oracle.finish(Vec::from_iter(claim))
}

struct Oracle<'a> {
    ontology: &'a Ontology,
    budget: &'a Budget,
    written: Written<'a>,
    /// The axioms of each proof in the evidence.
    used: Vec<Axioms>,
    /// The nodes and edges of its models.
    size: usize,
    /// Why the last search failed, if the budget is to blame.
    error: Option<Error>,
    /// Of the present list, both ascending.
    goals: Vec<GoalId>,
    keep: Set,
    stats: Stats,
}

/// The part of Reiter's tree that has been grown.
#[derive(Default)]
struct Tree {
    justifications: Vec<Set>,
    /// The smallest first.
    repairs: Vec<Set>,
    is_complete: bool,
}

impl<'a> Oracle<'a> {
    fn new(ontology: &'a Ontology, budget: &'a Budget) -> Oracle<'a> {
        let (used, size, error, goals, keep, stats) = Default::default();
        Oracle {
            ontology,
            budget,
            written: Written::new(ontology),
            used,
            size,
            error,
            goals,
            keep,
            stats,
        }
    }

    fn finish(self, claims: Vec<Claim>) -> Result<Proof, Error> {
        match self.error.filter(|_| claims.is_empty()) {
            Some(error) => Err(error),
            None => Ok(Proof { claims, evidence: Evidence::Dl(self.written.evidence) }),
        }
    }

    fn list(&mut self, kind: Kind, goals: &[GoalId], request: &Request) -> Option<Explanation> {
        (self.goals, self.keep, self.stats) =
            (ascending(goals), ascending(&request.keep), Stats::default());
        let limit = match request.wanted {
            Wanted::All => usize::MAX,
            Wanted::UpTo(limit) => limit.max(1),
            Wanted::One | Wanted::Smallest => 1,
        };
        let mut tree = Tree::default();
        // What is cut short is still a list, of what was found.
        _ = self.grow(&mut tree, |tree, stats| match (kind, request.wanted) {
            (Kind::Justifications, Wanted::Smallest) => false,
            (Kind::Justifications, _) => tree.justifications.len() >= limit,
            (Kind::Repairs, wanted) => {
                tree.repairs.len() >= limit
                    || (wanted == Wanted::One && stats.saturations > FEW_SEARCHES)
            }
        });
        let (mut sets, blockers) = match kind {
            Kind::Justifications => (tree.justifications, tree.repairs),
            Kind::Repairs => (tree.repairs, tree.justifications),
        };
        let is_least = !sets.is_empty() && (kind == Kind::Repairs || tree.is_complete);
        if sets.is_empty() && !tree.is_complete {
            sets.push((kind == Kind::Repairs).then(|| self.any_repair())??);
        }
        let ranks: rustc_hash::FxHashMap<AxiomId, usize> =
            request.order.iter().copied().zip(0..).collect();
        sets.sort_by_cached_key(|set| {
            (set.len(), BTreeSet::from_iter(set.iter().map(|it| (ranks.get(it), *it))))
        });
        let mut seen = FxHashSet::default();
        let order = blockers.iter().flatten().copied().filter(|&it| seen.insert(it)).collect();
        let blockers = Blockers { order, sets: blockers.into_iter().collect() };
        let coverage = match request.wanted {
            _ if tree.is_complete && sets.len() <= limit => Coverage::All(blockers),
            Wanted::Smallest | Wanted::One if is_least => Coverage::Smallest(blockers),
            _ => Coverage::Some,
        };
        let sets = Lists::from_iter(sets.into_iter().take(limit));
        Some(Explanation { goals: goals.to_vec(), keep: self.keep.clone(), sets, coverage })
    }

    fn examine(&mut self, kind: Kind, set: Set) -> Option<(Kind, Set)> {
        let usable = if kind == Kind::Repairs { Axioms::Without } else { Axioms::Only };
        let used = match (self.ask(&usable(set.clone()))?, kind) {
            (Some(used), _) => used,
            (None, Kind::Repairs) => return Some((kind, self.put_back(set)?)),
            (None, Kind::Justifications) if self.ask(&Axioms::ALL)?.is_none() => {
                return Some((Kind::Repairs, Set::new()));
            }
            (None, Kind::Justifications) => {
                self.keep = set;
                self.known_proof(&Axioms::ALL)?
            }
        };
        Some((Kind::Justifications, self.minimise(used)?))
    }

    /// Breadth first, so that each closed leaf is a minimal repair.
    fn grow(&mut self, tree: &mut Tree, is_enough: impl Fn(&Tree, Stats) -> bool) -> Option<()> {
        let (mut open, mut seen) = (VecDeque::from([Set::new()]), FxHashSet::default());
        while let Some(path) = open.pop_front() {
            if is_enough(tree, self.stats)
                || seen.len() > MAX_NODES
                || self.budget.allows(0).is_err()
            {
                return None;
            }
            self.stats.nodes += 1;
            let is_removed = |axiom: &AxiomId| path.binary_search(axiom).is_ok();
            if tree.repairs.iter().any(|repair| repair.iter().all(is_removed)) {
                continue;
            }
            let label = match tree.justifications.iter().find(|it| !it.iter().any(is_removed)) {
                Some(known) => known.clone(),
                None => {
                    let Some(used) = self.ask(&Axioms::Without(path.clone()))? else {
                        tree.repairs.push(path);
                        continue;
                    };
                    tree.justifications.push(self.minimise(used)?);
                    tree.justifications.last()?.clone()
                }
            };
            let longer = label.iter().map(|&axiom| ascending(&[&path[..], &[axiom]].concat()));
            open.extend(longer.filter(|it| seen.insert(it.clone())));
        }
        tree.is_complete = true;
        Some(())
    }

    /// Removes an axiom of each proof until there is none, and puts back those that can stay.
    fn any_repair(&mut self) -> Option<Set> {
        let mut removed = Set::new();
        while let Some(used) = self.ask(&Axioms::Without(removed.clone()))? {
            removed = ascending(&[&removed[..], &[*self.minimise(used)?.first()?]].concat());
        }
        self.put_back(removed)
    }

    /// A repair among some axioms whose removal ends every goal.
    fn put_back(&mut self, mut removed: Set) -> Option<Set> {
        for axiom in removed.clone() {
            let fewer = Vec::from_iter(removed.iter().copied().filter(|&it| it != axiom));
            if self.ask(&Axioms::Without(fewer.clone()))?.is_none() {
                removed = fewer;
            }
        }
        Some(removed)
    }

    /// A justification among some axioms that entail a goal.
    fn minimise(&mut self, mut set: Set) -> Option<Set> {
        for axiom in set.clone() {
            let others =
                Vec::from_iter(set.iter().chain(&self.keep).copied().filter(|&it| it != axiom));
            if set.contains(&axiom) {
                set = self.ask(&Axioms::Only(ascending(&others)))?.unwrap_or(set);
            }
        }
        Some(set)
    }

    /// The axioms, not kept, of a proof of a goal from these; or none if there is no such proof.
    /// Fails if that is not found out.
    fn ask(&mut self, axioms: &Axioms) -> Option<Option<Set>> {
        self.stats.oracle_calls += 1;
        if let Some(used) = self.known_proof(axioms) {
            return Some(Some(used));
        }
        let models = Vec::from_iter(
            self.written.evidence.models.iter().filter(|it| axioms.is_within(&it.axioms)),
        );
        let is_open = |&goal: &GoalId| !models.iter().any(|model| model.refutation(goal).is_some());
        let goals = Vec::from_iter(self.goals.iter().copied().filter(is_open));
        if goals.is_empty() || self.size > MAX_EVIDENCE {
            return goals.is_empty().then_some(None);
        }
        self.stats.saturations += 1;
        let before = self.written.evidence.models.len();
        let decisions = decide(self.ontology, axioms, &goals, &mut self.written, self.budget);
        let decisions = decisions.map_err(|error| self.error = Some(error)).ok()?;
        let is_refuted = decisions.iter().all(|it| matches!(it, Decision::Refuted(_)));
        for (goal, decision) in goals.into_iter().zip(decisions) {
            if let Decision::Entailed(steps) = decision {
                self.used.push(Axioms::Only(self.written.axioms_of(&steps)));
                self.written.evidence.proofs.push(dl::Proof { goal, steps });
            }
        }
        if !is_refuted {
            self.written.evidence.models.truncate(before);
            return self.known_proof(axioms).map(Some);
        }
        let size = |model: &dl::Model| {
            model.names.len()
                + model.edges.len()
                + model.automata.iter().map(|it| it.transitions.len() / 4).sum::<usize>()
        };
        self.size += self.written.evidence.models[before..].iter().map(size).sum::<usize>();
        Some(None)
    }

    fn known_proof(&self, axioms: &Axioms) -> Option<Set> {
        let proofs = self.written.evidence.proofs.iter().zip(&self.used);
        let fitting = proofs.filter(|(proof, used)| {
            self.goals.binary_search(&proof.goal).is_ok() && used.is_within(axioms)
        });
        let free = fitting.map(|(_, Axioms::Only(used) | Axioms::Without(used))| {
            Set::from_iter(used.iter().copied().filter(|it| self.keep.binary_search(it).is_err()))
        });
        free.min_by_key(Set::len)
    }
}

fn ascending<I: Id>(items: &[I]) -> Vec<I> {
    BTreeSet::from_iter(items.iter().copied()).into_iter().collect()
}
