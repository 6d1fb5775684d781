//! Format 1 numbered a program in the order of its text. This gives the canonical numbers.

use std::hash::Hash;

use hashbrown::{HashMap, HashSet};
use whycert_certs::datalog::{
    Arithmetic, Demand, Evidence, Facts, Literal, Model, Plan, Program, Relation, RelationId, Rule,
    RuleId, Step, Value,
};
use whycert_certs::{AxiomId, Certificate, Claim, Coverage, Digest, Explanation, Lists, Theory};
use whycert_syntax::datalog::{Dialect, Document, Placement, Written, canonical_rule};

use super::premise_count;
use super::rows::{renamed, renamed_demand, renamed_facts};
use crate::lists::ascending;

/// The certificate about the theory with this `digest`, if it was about the document at all.
pub fn from_format_1(
    document: &Document,
    digest: Digest,
    mut old: Certificate,
) -> Option<Certificate> {
    let (program, axioms) = as_written(document)?;
    let whycert_certs::Evidence::Datalog(evidence) = &mut old.evidence else { return Some(old) };
    if Theory::Datalog(program).digest() != old.theory {
        return Some(old);
    }
    let renumbering = Renumbering::new(document, axioms)?;
    renumbering.derivation(evidence);
    if let Some(model) = &mut evidence.model {
        *model = renumbering.model(model)?;
    }
    for claim in &mut old.claims {
        match claim {
            Claim::Justifications(list) => renumbering.list(list, false),
            Claim::Repairs(list) => renumbering.list(list, true),
            _ => {}
        }
    }
    Some(Certificate { theory: digest, ..old })
}

/// The program of format 1, and the new id of each of its axioms.
fn as_written(document: &Document) -> Option<(Program, Vec<AxiomId>)> {
    let (program, written) = (document.program(), document.written());
    let mut relation_ids = vec![RelationId(0); written.relations.len()];
    RelationId::all().zip(&written.relations).for_each(|(old, &new)| relation_ids[new] = old);
    let (mut values, mut constants) = (written.constants.clone(), Vec::new());
    for (old, new) in written.constants.iter().enumerate() {
        values[new.position()?] = Value::constant(old)?;
        constants.push(program.constants[new.position()?].clone());
    }
    let value = |new: Value| new.position().map_or(new, |position| values[position]);

    let mut rules = written.rules.clone();
    for rule in &mut rules {
        rule.each_id(&mut |it| *it = relation_ids[*it], &mut |it| *it = value(*it));
    }
    let (mut axioms, mut relations) = (written.clauses.clone(), Vec::new());
    let first_axioms = program.first_axioms();
    for &id in &written.relations {
        let Relation { name, arity, given } = &program.relations[id];
        let (given, order) = renamed(given, *arity as usize, |it| Some(value(it)))?;
        axioms.extend(order.iter().map(|row| first_axioms[id].plus(*row)));
        relations.push(Relation { name: name.clone(), arity: *arity, given });
    }
    // Soufflé's integers always wrapped. If one did, the kernel will now say so. All others had 64 bits.
    let arithmetic = match document.dialect() {
        Dialect::Souffle => Arithmetic::Wrapping32,
        Dialect::Classic | Dialect::Nemo => Arithmetic::Checked64,
    };
    let clauses = written.clauses.len() as u32;
    Some((
        Program { arithmetic, constants, relations, clauses, rules, choices: Vec::new() },
        axioms,
    ))
}

struct Renumbering<'a> {
    program: &'a Program,
    written: &'a Written,
    /// By old id. Clauses that differ only in order have become one.
    axioms: Vec<AxiomId>,
    rules: Vec<(RuleId, Placement)>,
    /// By new id: an old rule that it is from.
    sources: Vec<usize>,
}

impl<'a> Renumbering<'a> {
    fn new(document: &'a Document, axioms: Vec<AxiomId>) -> Option<Renumbering<'a>> {
        let (program, written) = (document.program(), document.written());
        let canonical = written.rules.iter().map(|rule| {
            let (canonical, placement) = canonical_rule(rule);
            (Rule { clause: axioms[rule.clause], ..canonical }, placement)
        });
        let (canonical, placements): (Vec<_>, Vec<_>) = canonical.unzip();
        let old_ids: HashMap<_, _> = canonical.iter().zip(0..).collect();
        let new_ids: HashMap<_, _> = program.rules.iter().zip(RuleId::all()).collect();
        let sources = program.rules.iter().map(|it| old_ids.get(it).copied());
        let rules = canonical.iter().zip(placements).map(|it| Some((*new_ids.get(it.0)?, it.1)));
        let (sources, rules) = (sources.collect::<Option<_>>()?, rules.collect::<Option<_>>()?);
        Some(Renumbering { program, written, axioms, rules, sources })
    }

    /// A number that points at nothing stays as it is, and the kernel names the fault.
    fn axiom(&self, old: AxiomId) -> AxiomId {
        self.axioms.get(old.index()).copied().unwrap_or(old)
    }

    fn derivation(&self, evidence: &mut Evidence) {
        let (mut premises, mut bindings) = (&mut evidence.premises[..], &mut evidence.bindings[..]);
        for step in &mut evidence.steps {
            let id = match step {
                Step::Given(axiom) => {
                    *axiom = self.axiom(*axiom);
                    continue;
                }
                Step::Rule(id) => id,
            };
            let Some((new, placement)) = self.rules.get(id.index()) else { return };
            let rule = &self.written.rules[std::mem::replace(id, *new)];
            let backs = premises.split_off_mut(..premise_count(rule));
            let values = bindings.split_off_mut(..rule.variables as usize);
            let (Some(backs), Some(values)) = (backs, values) else { return };
            let literals = rule.body.iter().zip(&placement.literals);
            sort_by_places(
                backs,
                literals.filter(|it| matches!(it.0, Literal::Holds(_))).map(|it| *it.1),
            );
            values.iter_mut().for_each(|it| *it = self.written.value(*it));
            sort_by_places(values, placement.variables.iter().copied());
        }
    }

    fn model(&self, old: &Model) -> Option<Model> {
        let (ids, value) = (&self.written.relations, |it| Some(self.written.value(it)));
        let mut relations = vec![Facts::default(); ids.len()];
        for (facts, &id) in old.relations.iter().zip(ids) {
            let arity = self.program.relations[id].arity as usize;
            relations[id] = renamed_facts(facts, arity, value)?;
        }
        let by_head =
            |rules: &[Rule]| Lists::grouped(rules.iter().map(|it| it.head.relation).zip(0_usize..));
        let (old_rules, new_rules) = (by_head(&self.written.rules), by_head(&self.program.rules));
        let demands = old.demands.iter().map(|demand| {
            let relation = *ids.get(demand.relation.index())?;
            let plan = |&new: &usize| -> Option<Vec<Plan>> {
                let old = self.sources[new];
                let plan = demand.plans.get(old_rules.of(relation).binary_search(&old).ok()?)?;
                plan.iter()
                    .map(|&it| self.rules[old].1.literals.get(it as usize).copied())
                    .collect()
            };
            let plans = new_rules.of(relation).iter().map(plan).collect::<Option<_>>()?;
            Some(Demand { relation, plans, ..renamed_demand(demand, value)? })
        });
        let demands = demands.collect::<Option<_>>()?;
        (old.relations.len() == ids.len()).then_some(Model {
            relations,
            demands,
            rewrites: Vec::new(),
        })
    }

    fn list(&self, list: &mut Explanation, of_repairs: bool) {
        let renamed = |set: &[AxiomId]| Vec::from_iter(set.iter().map(|&it| self.axiom(it)));
        let mut copies = vec![0; self.program.clauses as usize];
        self.written.clauses.iter().for_each(|&it| copies[it] += 1);
        // A clause is removed only if all its copies were.
        let sets = |sets: &Lists<AxiomId>, are_removed: bool| {
            let counts = |same: &&[AxiomId]| {
                !are_removed || copies.get(same[0].index()).is_none_or(|&it| it == same.len())
            };
            let set = |old| {
                let mut set = renamed(old);
                set.sort_unstable();
                Vec::from_iter(set.chunk_by(|a, b| a == b).filter(counts).map(|it| it[0]))
            };
            Lists::from_iter(distinct(sets.iter().map(set).collect()))
        };
        (list.sets, list.keep) = (sets(&list.sets, of_repairs), ascending(renamed(&list.keep)));
        match &mut list.coverage {
            Coverage::Some => {}
            Coverage::AllBySweep(order) => *order = distinct(renamed(order)),
            Coverage::Smallest(blockers) | Coverage::All(blockers) => {
                blockers.sets = sets(&blockers.sets, !of_repairs);
                blockers.order = distinct(renamed(&blockers.order));
            }
        }
    }
}

fn distinct<T: Clone + Eq + Hash>(mut items: Vec<T>) -> Vec<T> {
    let mut seen = HashSet::new();
    items.retain(|it| seen.insert(it.clone()));
    items
}

fn sort_by_places<T: Copy>(items: &mut [T], places: impl Iterator<Item = u32>) {
    let mut placed: Vec<_> = items.iter().copied().zip(places).collect();
    placed.sort_unstable_by_key(|it| it.1);
    items.iter_mut().zip(placed).for_each(|(item, placed)| *item = placed.0);
}
