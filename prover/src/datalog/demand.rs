//! Magic sets: works out which facts some goals need, and rewrites the rules to derive only those.
//!
//! A demand is a set of columns of a relation, and an auxiliary relation of keys for them. Each rule
//! is guarded by the keys of its head, and passes keys on to the atoms of its body. All demands on
//! a relation fill the one table, so that derivations are in the source rules.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use whycert_certs::Lists;
use whycert_certs::datalog::{Atom, Literal, Program, RelationId, Rule, RuleId, Term, Variable};

use super::body::{self, Bound, Reading};
use super::choices;
use super::components::Components;
use super::fixpoint::Task;
use super::join::{Ordering, Query};
use super::storage::{RowList, Store, Table};

/// With more sets of columns than this, a relation is demanded by what they have in common.
const MOST_PATTERNS: usize = 4;
/// A longer body demands its relations whole: its rules for keys would grow with the square.
pub(super) const LONGEST_PASSING_BODY: usize = 32;

/// The rules of a program by relation, and its strata.
pub(super) struct Dependencies {
    pub rules: Lists<RuleId>,
    pub components: Components,
    /// The relations that must be whole if they are needed at all.
    pub indivisible: Vec<RelationId>,
    /// Whether keys are passed into negations and aggregates too. That can break the strata.
    pub keys_negations: bool,
    /// Relations that get keys even below a negation or an aggregate, which can break them too.
    pub spared: Vec<RelationId>,
}

impl Dependencies {
    pub fn new(program: &Program) -> Dependencies {
        Dependencies {
            rules: Lists::grouped(
                program.rules.iter().map(|rule| rule.head.relation).zip(RuleId::all()),
            ),
            components: Components::new(program.relations.len(), program.rules.iter()),
            indivisible: choices::counting(program),
            keys_negations: false,
            spared: Vec::new(),
        }
    }

    pub fn is_derived(&self, relation: RelationId) -> bool {
        !self.rules.of(relation).is_empty()
    }
}

/// A relation and ascending columns.
type Pattern = (RelationId, Vec<u32>);
/// For each pattern, the passing of each rule of its relation.
type Passings = BTreeMap<Pattern, Vec<SidewaysPassing>>;

/// The facts of a relation that have one of the keys in some columns.
#[derive(Default)]
pub(super) struct Demand {
    /// The auxiliary relation of the keys, unless there are no columns.
    pub keys: Option<RelationId>,
    /// For each rule of the relation that reads one which is not whole, the only order that is sure
    /// to look up nothing but what was demanded.
    pub orders: Vec<Option<Vec<u32>>>,
}

/// What is evaluated.
pub(super) struct Demands {
    pub all: BTreeMap<Pattern, Demand>,
}

/// The atom that binds a head's demanded columns to its keys.
pub(super) fn guard(head: &Atom, columns: &[u32], keys: RelationId) -> Atom {
    Atom { relation: keys, terms: columns.iter().map(|&it| head.terms[it as usize]).collect() }
}

/// The goal that all the facts of a relation answer.
pub(super) fn whole(program: &Program, relation: RelationId) -> Atom {
    let terms = (0..program.relations[relation].arity).map(Term::Variable);
    Atom { relation, terms: terms.collect() }
}

/// By relation, the sets of columns by which the goals demand it.
pub(super) fn patterns(
    program: &Program,
    dependencies: &Dependencies,
    goals: &[&Atom],
) -> Vec<Vec<Vec<u32>>> {
    let mut patterns = vec![Vec::new(); program.relations.len()];
    for (relation, columns) in analyse(program, dependencies, goals).1.into_keys() {
        patterns[relation].push(columns);
    }
    patterns
}

/// Each goal of a derived relation with its pattern, and every pattern that those lead to.
fn analyse<'g>(
    program: &Program,
    dependencies: &Dependencies,
    goals: &[&'g Atom],
) -> (Vec<(&'g Atom, Pattern)>, Passings) {
    let is_pinned = pinned(dependencies, goals);
    let patterns = is_pinned.iter().map(|&it| if it { vec![vec![]] } else { vec![] }).collect();
    let mut analysis = Analysis { program, dependencies, patterns, is_stable: false };
    let goals = goals.iter().filter(|it| dependencies.is_derived(it.relation));
    loop {
        analysis.is_stable = true;
        let seeds = Vec::from_iter(goals.clone().map(|&goal| (goal, analysis.seed(goal))));
        let passings = analysis.close(seeds.iter().map(|it| it.1.clone()).collect());
        if analysis.is_stable {
            return (seeds, passings);
        }
    }
}

impl Demands {
    /// Every relation, whole.
    pub fn whole<'a>(
        program: &'a Program,
        dependencies: &Dependencies,
    ) -> (Demands, Vec<Task<'a>>) {
        let derived =
            RelationId::below(program.relations.len()).filter(|&it| dependencies.is_derived(it));
        let demand = |relation| {
            let orders = vec![None; dependencies.rules.of(relation).len()];
            ((relation, Vec::new()), Demand { keys: None, orders })
        };
        let tasks = program.rules.iter().zip(RuleId::all());
        (
            Demands { all: derived.map(demand).collect() },
            tasks.map(|(rule, source)| Task { rule: Cow::Borrowed(rule), source }).collect(),
        )
    }

    /// What the goals need. Adds the relations of keys to the store, with those of the goals.
    ///
    /// If `is_cautious`, no literal that can lack a value narrows the keys. The atoms after such a
    /// literal can then say whether its missing value matters.
    pub fn of_goals<'a>(
        store: &mut Store<'a>,
        dependencies: &Dependencies,
        goals: &[&Atom],
        is_cautious: bool,
    ) -> (Demands, Vec<Task<'a>>) {
        let (seeds, passings) = analyse(store.program, dependencies, goals);
        let mut seeded: BTreeMap<&Pattern, RowList> =
            passings.keys().map(|pattern| (pattern, RowList::new(pattern.1.len()))).collect();
        for (goal, pattern) in &seeds {
            let key = pattern.1.iter().filter_map(|&it| body::value(goal.terms[it as usize], &[]));
            seeded.entry(pattern).or_default().push(key, 0);
        }
        let mut all = BTreeMap::new();
        for (pattern, mut keys) in seeded {
            keys.sort();
            let keys = (!pattern.1.is_empty()).then(|| store.add(Table::new(keys)));
            all.insert(pattern.clone(), Demand { keys, orders: Vec::new() });
        }
        let mut demands = Demands { all };
        let mut tasks = Vec::new();
        for (pattern, passings) in passings {
            for (&source, passing) in dependencies.rules.of(pattern.0).iter().zip(passings) {
                let rule = &store.program.rules[source];
                demands.rewrite(&pattern, rule, passing, is_cautious, |rule| {
                    tasks.push(Task { rule, source })
                });
            }
        }
        (demands, tasks)
    }

    /// Emits the guarded rule, and a rule for the keys of each atom that is not whole.
    fn rewrite<'a>(
        &mut self,
        pattern: &Pattern,
        rule: &'a Rule,
        passing: SidewaysPassing,
        is_cautious: bool,
        mut emit: impl FnMut(Cow<'a, Rule>),
    ) {
        let own = self.all[pattern].keys.map(|keys| guard(&rule.head, &pattern.1, keys));
        let guarded = |head: Atom, literals: &mut dyn Iterator<Item = &Literal>| {
            let body = own.clone().map(Literal::Holds).into_iter().chain(literals.cloned());
            Cow::Owned(Rule { head, body: body.collect(), ..*rule })
        };
        emit(match own {
            Some(_) => guarded(rule.head.clone(), &mut rule.body.iter()),
            None => Cow::Borrowed(rule),
        });
        let mut is_free = true;
        for (place, atom, pattern) in &passing.requests {
            let literal = |&position: &u32| &rule.body[position as usize];
            if let Some(keys) = self.all[pattern].keys {
                is_free = false;
                let head = guard(atom, &pattern.1, keys);
                if own.as_ref() != Some(&head) {
                    let inputs: Vec<_> =
                        own.iter().flat_map(|it| body::variables(&it.terms)).collect();
                    let mut bound = Bound::new(body::width(rule), &inputs);
                    let mut before = passing.order[..*place].iter().map(literal).filter(|it| {
                        let is_kept = !(is_cautious && it.is_partial()) && bound.suffices_for(it);
                        is_kept.then(|| bound.pass(it)).is_some()
                    });
                    emit(guarded(head, &mut before));
                }
            }
        }
        let demand = self.all.entry(pattern.clone()).or_default();
        demand.orders.push((!is_free).then_some(passing.order));
    }

    /// The relations whose keys are in a recursion with a negation, an aggregate or a choice.
    pub fn entangled(&self, store: &Store, tasks: &[Task]) -> Vec<RelationId> {
        let rules = || tasks.iter().map(|task| &*task.rule);
        let links = choices::links(store.program, &Vec::from_iter(tasks));
        let components = Components::new(store.relation_count(), rules().chain(&links));
        let component = |relation: RelationId| components.of[relation] as usize;
        let mut is_tangled = vec![false; components.members.len()];
        for rule in rules() {
            let own = component(rule.head.relation);
            is_tangled[own] |= choices::is_staged(store.program, rule);
            body::each_atom(&rule.body, &mut |atom, reading| {
                is_tangled[own] |= reading != Reading::Positive && component(atom.relation) == own;
            });
        }
        let is_entangled =
            |demand: &Demand| demand.keys.is_some_and(|it| is_tangled[component(it)]);
        self.all.iter().filter(|it| is_entangled(it.1)).map(|(pattern, _)| pattern.0).collect()
    }

    /// The demands on one relation, with their columns.
    pub fn on(&self, relation: RelationId) -> impl Iterator<Item = (&[u32], &Demand)> {
        let range = (relation, Vec::new())..(relation.next(), Vec::new());
        self.all.range(range).map(|((_, columns), demand)| (&columns[..], demand))
    }
}

/// The relations that must be whole: those that are above recursion through negation, as a rule those
/// that are negated or aggregated, and all that they read but for the `spared` ones.
fn pinned(dependencies: &Dependencies, goals: &[&Atom]) -> Vec<bool> {
    let components = &dependencies.components;
    let is_needed = components.reach(goals.iter().map(|goal| goal.relation));
    let is_unsettled = components.above(|reading, within| within && reading != Reading::Positive);
    let mut roots = dependencies.indivisible.clone();
    roots.retain(|&it| is_needed[it]);
    for relation in RelationId::below(is_needed.len()).filter(|&it| is_needed[it]) {
        let reads = components.reads.of(relation).iter().filter(|_| !dependencies.keys_negations);
        roots.extend(reads.filter(|(_, how)| *how != Reading::Positive).map(|(read, _)| *read));
        roots.extend(is_unsettled[relation].then_some(relation));
    }
    let mut is_pinned = components.reach(roots.iter().copied());
    dependencies.spared.iter().for_each(|&it| is_pinned[it] = false);
    roots.into_iter().for_each(|it| is_pinned[it] = true);
    is_pinned
}

/// How a rule passes bindings from its head along its body.
struct SidewaysPassing {
    order: Vec<u32>,
    /// The demand on each derived atom, with its literal's place in the order.
    requests: Vec<(usize, Atom, Pattern)>,
}

struct Analysis<'a> {
    program: &'a Program,
    dependencies: &'a Dependencies,
    /// By relation, sets of columns of which none contains another.
    patterns: Vec<Vec<Vec<u32>>>,
    /// Whether no pattern has been replaced in this pass.
    is_stable: bool,
}

impl Analysis<'_> {
    fn seed(&mut self, goal: &Atom) -> Pattern {
        let constants = (0..).zip(&goal.terms).filter(|(_, it)| matches!(it, Term::Value(_)));
        self.request(goal.relation, constants.map(|(column, _)| column).collect())
    }

    /// The pattern that serves a look-up with these columns bound.
    fn request(&mut self, relation: RelationId, mut columns: Vec<u32>) -> Pattern {
        let within = |part: &[u32], whole: &[u32]| part.iter().all(|it| whole.contains(it));
        let patterns = &mut self.patterns[relation];
        if let Some(pattern) = patterns.iter().find(|pattern| within(pattern, &columns)) {
            return (relation, pattern.clone());
        }
        let before = patterns.len();
        if before >= MOST_PATTERNS {
            columns.retain(|column| patterns.iter().all(|pattern| pattern.contains(column)));
        }
        patterns.retain(|pattern| !within(&columns, pattern));
        self.is_stable &= patterns.len() == before;
        patterns.push(columns.clone());
        (relation, columns)
    }

    /// Every pattern that the pending ones lead to, with the passing of each of its rules.
    fn close(&mut self, mut pending: Vec<Pattern>) -> Passings {
        let mut done = BTreeMap::new();
        while let Some(pattern) = pending.pop() {
            if done.contains_key(&pattern) {
                continue;
            }
            let (program, rules) = (self.program, self.dependencies.rules.of(pattern.0));
            let passings: Vec<SidewaysPassing> =
                rules.iter().map(|&it| self.pass(&program.rules[it], &pattern.1)).collect();
            let requests = passings.iter().flat_map(|passing| &passing.requests);
            pending.extend(requests.map(|(_, _, pattern)| pattern.clone()));
            done.insert(pattern, passings);
        }
        done
    }

    fn pass(&mut self, rule: &Rule, columns: &[u32]) -> SidewaysPassing {
        let demanded = Vec::from_iter(columns.iter().map(|&it| rule.head.terms[it as usize]));
        let inputs: Vec<Variable> = body::variables(&demanded).collect();
        let passes = rule.body.len() <= LONGEST_PASSING_BODY;
        let order =
            if passes { self.order(rule, &inputs) } else { (0..).take(rule.body.len()).collect() };
        // A computed value is never a key: demand for X + 1 might never end where the rules do.
        let (mut stored, mut requests) = (Bound::new(body::width(rule), &inputs), Vec::new());
        for (place, &position) in order.iter().enumerate() {
            let literal = &rule.body[position as usize];
            body::each_atom(std::slice::from_ref(literal), &mut |atom, _| {
                if self.dependencies.is_derived(atom.relation) {
                    let columns = stored.columns(atom).filter(|_| passes).collect();
                    requests.push((place, atom.clone(), self.request(atom.relation, columns)));
                }
            });
            if matches!(literal, Literal::Holds(_) | Literal::Equal(..))
                && stored.suffices_for(literal)
                || literal.record().is_some_and(|(_, record)| stored.has(record))
            {
                stored.pass(literal);
            }
        }
        SidewaysPassing { order, requests }
    }

    /// An order that keeps the keys few.
    fn order(&self, rule: &Rule, inputs: &[Variable]) -> Vec<u32> {
        let query = Query { inputs, ..Query::new(&rule.body, body::width(rule), &[]) };
        let is_input = |term: &Term| matches!(term, Term::Variable(it) if inputs.contains(it));
        let atoms = body::positive(&rule.body).count();
        Ordering::new(&query, false).finish(|ordering, _, atom| {
            let (bound, is_derived) =
                (&ordering.bound, self.dependencies.is_derived(atom.relation));
            let is_spared = self.dependencies.spared.contains(&atom.relation);
            let known = bound.columns(atom).count();
            let is_filter = known == atom.terms.len() && !is_derived;
            // Recursion that hands on the head's own key makes no new keys at all.
            let hands_on = ordering.atoms.len() == atoms
                && atom.relation == rule.head.relation
                && atom.terms.iter().zip(&rule.head.terms).any(|(a, b)| a == b && is_input(a));
            // Two chains from different inputs would multiply, so one chain is followed first.
            let continues = (body::variables(&atom.terms).map(Term::Variable))
                .any(|term| bound.has(term) && !is_input(&term));
            (!is_filter, !hands_on, !continues, known == 0, is_derived, is_spared, Reverse(known))
        })
    }
}
