//! Ties a fact whose proof uses no edit to the edit that changed it.
//!
//! If `allowed(ann)` is lost, its old proof has a first step whose conclusion is lost too, and so a
//! condition there fails now: `not banned(ann)`. Then `banned(ann)` is gained, and its new proof has
//! an edit, or again such a condition.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};
use whycert_certs::datalog::{Atom, Literal, Reading, RelationId, Step, Value, each_atom};
use whycert_certs::{GoalId, StepId, Text};
use whycert_prover::datalog::Pattern;
use whycert_syntax::Document;
use whycert_verdict::{Checked, Citation, Result};

use super::difference::{Difference, Entailment};
use super::edits::Translation;
use crate::Reasoner;
use crate::reasoner::unless_undecided;
use crate::view::{Derivation, Facts, Flip, Trace};

/// A change is followed through no more negations and aggregates than this.
const MOST_FLIPS: usize = 16;

/// One of the two programs.
pub(super) struct Version<'a> {
    pub document: &'a Document,
    /// The facts that it has over the other.
    pub difference: &'a Difference<'a>,
    /// The numbers of the axioms that the other lacks.
    pub edited: FxHashSet<u32>,
    pub is_new: bool,
}

/// Which of the two versions alone has a fact, and the fact.
type Changed = (usize, Text);

/// What the proof of a changed fact rests on.
enum Ground {
    Edits(Vec<Citation>),
    /// A condition, and a changed fact that it reads.
    Flip(String, Changed),
    Unknown,
}

/// For a version, a relation and some of its columns: a changed row for each key.
type Indexes<'a> = FxHashMap<(usize, RelationId, Vec<bool>), FxHashMap<Vec<Value>, &'a [Value]>>;

struct Tracer<'a> {
    versions: [&'a Version<'a>; 2],
    indexes: Indexes<'a>,
    grounds: FxHashMap<Changed, Ground>,
}

/// Completes the traces of these goals, which are `proved` in the first version with no edit.
pub(super) fn tie(
    reasoner: &Reasoner,
    versions: [&Version; 2],
    proved: &Checked,
    traces: Vec<(GoalId, &mut Trace)>,
) -> Result<()> {
    let Some(Facts { questions, .. }) = Facts::of(proved) else { return Ok(()) };
    let mut tracer = Tracer { versions, indexes: Indexes::default(), grounds: Default::default() };
    let mut waiting = tracer.examine(0, proved, traces.iter().map(|it| it.0));
    let reasoners = versions.map(|it| reasoner.about(it.document));
    for _ in 0..MOST_FLIPS {
        let round = std::mem::take(&mut waiting);
        for (side, reasoner) in reasoners.iter().enumerate() {
            let open = round.iter().filter(|&it| it.0 == side && !tracer.grounds.contains_key(it));
            let mut goals = Vec::from_iter(open.map(|it| it.1.clone()));
            goals.sort_unstable();
            goals.dedup();
            if !goals.is_empty()
                && let Some(it) =
                    unless_undecided(reasoner.prove(reasoner.document().reread(&goals)?))?
            {
                waiting.extend(tracer.examine(side, &it, it.asked.goals()));
            }
        }
    }
    for (goal, trace) in traces {
        tracer.follow((0, questions.goals[goal as usize].text.clone()), trace);
    }
    Ok(())
}

impl<'a> Tracer<'a> {
    /// Notes the ground of each goal, and returns the facts that those lead to.
    fn examine(
        &mut self,
        side: usize,
        proved: &Checked,
        goals: impl Iterator<Item = GoalId>,
    ) -> Vec<Changed> {
        let (Some(facts), derivation) = (Facts::of(proved), Derivation::of(proved)) else {
            return Vec::new();
        };
        let translations = self.versions.map(|it| it.difference.translation_from(facts));
        let mut next = Vec::new();
        for goal in goals {
            let steps = derivation.steps(goal);
            let axioms = steps.iter().map(|&step| match facts.evidence.steps[step] {
                Step::Given(axiom) => axiom,
                Step::Rule(rule) => facts.document.program().rules[rule].clause,
            });
            let edited = &self.versions[side].edited;
            let edits = axioms.filter(|&it| edited.contains(&facts.document.axiom_number(it)));
            let mut edits = Vec::from_iter(edits.map(|it| Citation::of(proved.document(), it)));
            edits.sort_unstable();
            edits.dedup();
            let flip = |&step: &_| self.flip(side, &derivation, step, &translations);
            let ground = match edits.is_empty() {
                true => steps.iter().find_map(flip).unwrap_or(Ground::Unknown),
                false => Ground::Edits(edits),
            };
            if let Ground::Flip(_, fact) = &ground {
                next.push(fact.clone());
            }
            self.grounds.insert((side, facts.questions.goals[goal as usize].text.clone()), ground);
        }
        next
    }

    /// If the other version lacks the step's conclusion: a condition that reads a changed fact. A
    /// negation is preferred, since it is sure to fail there.
    fn flip(
        &mut self,
        side: usize,
        derivation: &Derivation,
        step: StepId,
        translations: &[Translation; 2],
    ) -> Option<Ground> {
        let (facts, other) = (Facts::of(derivation.checked)?, 1 - side);
        let Step::Rule(id) = facts.evidence.steps[step] else { return None };
        let (program, versions) = (facts.document.program(), self.versions);
        let rule = &program.rules[id];
        let translated = |side: usize, relation: RelationId, cells: &[Option<Value>]| {
            let there = versions[side].difference.counterpart(&program.relations[relation]);
            let cell = |it: &Option<Value>| {
                it.map_or(Some(None), |it| translations[side].of(it).map(Some))
            };
            Some((there?, cells.iter().map(cell).collect::<Option<Vec<_>>>()?))
        };
        let values = &facts.evidence.bindings[derivation.bindings[step]..];
        let bindings = Vec::from_iter(values[..rule.variables as usize].iter().copied().map(Some));
        let cells = |atom: &Atom| Pattern::of(atom, &bindings).cells;
        if let Some((relation, row)) = translated(other, rule.head.relation, &cells(&rule.head))
            && versions[other]
                .difference
                .is_true(relation, &Vec::from_iter(row.into_iter().flatten()))
        {
            return None;
        }
        let mut reads = Vec::new();
        for literal in rule.body.iter().filter(|it| !matches!(it, Literal::Holds(_))) {
            each_atom(std::slice::from_ref(literal), &mut |atom, reading| {
                let sides = if reading == Reading::Negated { &[other][..] } else { &[side, other] };
                reads.extend(sides.iter().map(|&it| (literal, it, atom.relation, cells(atom))));
            });
        }
        reads.sort_by_key(|(literal, _, _, cells)| {
            (!matches!(literal, Literal::Lacks(_)), cells.iter().all(Option::is_none))
        });
        reads.into_iter().find_map(|(literal, side, relation, cells)| {
            let (relation, cells) = translated(side, relation, &cells)?;
            let fact = Entailment::Fact(relation, self.changed_row(side, relation, &cells)?);
            let condition = facts.printer.literal(id, literal, &bindings);
            Some(Ground::Flip(condition, (side, versions[side].difference.goal(fact))))
        })
    }

    /// A row that matches the cells, and that this version alone has.
    fn changed_row(
        &mut self,
        side: usize,
        relation: RelationId,
        cells: &[Option<Value>],
    ) -> Option<&'a [Value]> {
        let is_bound = Vec::from_iter(cells.iter().map(Option::is_some));
        let index = match self.indexes.entry((side, relation, is_bound)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let mut index = FxHashMap::default();
                for (fact, _) in self.versions[side].difference.iter() {
                    let Entailment::Fact(own, row) = fact else { continue };
                    if own == relation {
                        let key =
                            row.iter().zip(cells).filter_map(|(&it, cell)| cell.and(Some(it)));
                        index.entry(key.collect()).or_insert(row);
                    }
                }
                place.insert(index)
            }
        };
        index.get(&Vec::from_iter(cells.iter().flatten().copied())).copied()
    }

    /// Leaves the trace as it is, unless the way from this fact ends in edits.
    fn follow(&self, start: Changed, trace: &mut Trace) {
        let (mut fact, mut through) = (&start, Vec::new());
        while through.len() <= MOST_FLIPS {
            match self.grounds.get(fact) {
                Some(Ground::Flip(condition, next)) => {
                    let (text, gained) = (next.1.to_string(), self.versions[next.0].is_new);
                    through.push(Flip { condition: condition.clone(), text, gained });
                    fact = next;
                }
                Some(Ground::Edits(edits)) => {
                    let own =
                        if fact.0 == 0 { &mut trace.edits } else { &mut trace.opposite_edits };
                    own.clone_from(edits);
                    trace.conditions =
                        Vec::from_iter(through.first().map(|it| it.condition.clone()));
                    trace.through = through;
                    return;
                }
                Some(Ground::Unknown) | None => return,
            }
        }
    }
}
