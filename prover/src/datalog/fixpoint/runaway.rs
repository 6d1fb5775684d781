//! Stops a recursion that will not end, long before it has spent its budget.
//!
//! Only a recursion that computes new values from its own can be endless, as the distances do in
//! `d(Y, N + W) :- d(X, N), e(X, Y, W)`. Call the second column of `d` *growing*, and the rest of a
//! fact its *node*. On an acyclic graph some node of each wave never comes back. So if all the nodes
//! of one wave do, the values are going round a cycle, and only a guard on them can end that.
//!
//! Termination is undecidable and this is a heuristic, so a recursion gets some slack first.

use rustc_hash::FxHashSet;
use whycert_certs::datalog::{Function, Literal, Rule, Term, Value, Variable};
use whycert_certs::{AxiomId, Lists, strong_components};

use super::Component;
use crate::Error;
use crate::datalog::body::{self, Bound};
use crate::datalog::storage::{Growing, RowList, Store};

/// The slack of a recursion with no guard: it ends with either.
const FREE_WAVES: u64 = 1 << 10;
const FREE_FACTS: usize = 1 << 18;
/// The least slack of one with a guard, which may be the wrong one, as `N > 0` is above.
const GUARDED_WAVES: u64 = if cfg!(test) { FREE_WAVES } else { 1 << 23 };
/// Fewer waves than this say too little about cycles.
const LEAST_WAVES: u32 = 8;

/// How a recursion computes new values.
pub(super) struct Growth {
    /// A rule that does so.
    pub clause: AxiomId,
    /// By slot, the columns that do not grow.
    nodes: Vec<Vec<usize>>,
    /// If some literal can reject a growing value: the waves that counting up to a bound might take.
    guarded_waves: Option<u64>,
    /// The last wave of the lower relations. Until then, they feed the recursion.
    start: u32,
}

/// When to look for a cycle next. Both numbers grow geometrically, which keeps the cost linear.
pub(super) struct Checkpoint {
    waves: u64,
    facts: usize,
}

impl Growth {
    /// None if the recursion has finitely many values. It starts from the `seeds`.
    pub fn of(component: Component, rules: &[(usize, &Rule)], seeds: &[RowList]) -> Option<Growth> {
        let computes = |it: &Literal| matches!(it, Literal::Compute { .. } | Literal::Aggregate(_));
        rules.iter().find(|(_, rule)| rule.body.iter().any(computes))?;
        let columns = Columns::new(component);
        let flows: Vec<Flow> = rules.iter().flat_map(|(_, rule)| columns.flows(rule)).collect();
        let successors = Lists::grouped(flows.iter().map(|flow| (flow.from, flow.to)));
        let cycle = strong_components(columns.count(), &successors);
        let feeds_back =
            |it: &&Flow| it.is_computed && cycle[it.from as usize] == cycle[it.to as usize];
        let clause = flows.iter().find(feeds_back)?.clause;
        let mut is_growing = vec![false; columns.count()];
        let mut pending: Vec<u32> = flows.iter().filter(feeds_back).map(|flow| flow.to).collect();
        while let Some(column) = pending.pop() {
            if !std::mem::replace(&mut is_growing[column as usize], true) {
                pending.extend(successors.of(column));
            }
        }
        let nodes: Vec<Vec<usize>> = (columns.firsts.windows(2))
            .map(|it| (0..it[1] - it[0]).filter(|column| !is_growing[it[0] + column]).collect())
            .collect();
        let counters =
            (columns.firsts.windows(2).zip(&nodes)).map(|(it, nodes)| it[1] - it[0] - nodes.len());
        let counters = counters.fold(1, usize::max) as u32;
        let is_guarded = rules.iter().any(|(_, rule)| columns.has_guard(rule, &is_growing));
        let guarded_waves = is_guarded.then(|| {
            let bounds = rules.iter().map(|(_, rule)| greatest_bound(component, rule));
            let seeds =
                seeds.iter().flat_map(|it| &it.cells).map(|&it| magnitude(component.store, it));
            let span =
                bounds.chain(seeds).fold(1, u64::max).saturating_mul(2 * columns.count() as u64);
            span.saturating_pow(counters).max(GUARDED_WAVES)
        });
        let atoms = rules.iter().flat_map(|(_, rule)| body::positive(&rule.body));
        let start =
            atoms.map(|(_, it)| component.store.table(it.relation).last_wave).fold(0, u32::max);
        Some(Growth { clause, nodes, guarded_waves, start })
    }

    pub fn first_checkpoint(&self) -> Checkpoint {
        match self.guarded_waves {
            Some(waves) => Checkpoint { waves, facts: usize::MAX },
            None => Checkpoint { waves: FREE_WAVES, facts: FREE_FACTS },
        }
    }

    /// Call this after each wave, with the number of facts so far.
    pub fn check(
        &self,
        next: &mut Checkpoint,
        (wave, facts): (u32, usize),
        relations: &[Growing],
    ) -> Result<(), Error> {
        let waves = wave.saturating_sub(self.start);
        if waves < LEAST_WAVES || u64::from(waves) < next.waves && facts < next.facts {
            return Ok(());
        }
        *next = Checkpoint {
            waves: next.waves.max(2 * u64::from(waves)),
            facts: next.facts.max(2 * facts),
        };
        let come_back = |(relation, columns): (&Growing, &Vec<usize>)| {
            all_come_back(relation, columns, wave - waves / 2)
        };
        if relations.iter().zip(&self.nodes).all(come_back) {
            return Err(Error::Runaway { clause: self.clause, limit: None });
        }
        Ok(())
    }
}

/// Whether each node of this wave is in a later one too.
fn all_come_back(relation: &Growing, columns: &[usize], wave: u32) -> bool {
    let (mut awaited, mut node) = (FxHashSet::<Vec<Value>>::default(), Vec::new());
    for (row, own) in relation.since(wave) {
        node.clear();
        node.extend(columns.iter().map(|&column| row[column]));
        if own == wave {
            awaited.insert(node.clone());
        } else if awaited.is_empty() {
            break;
        } else {
            awaited.remove(&node);
        }
    }
    awaited.is_empty()
}

fn magnitude(store: &Store, value: Value) -> u64 {
    store.constants.integer(value).map_or(1, i64::unsigned_abs).max(1)
}

/// A generous guess at the greatest number that a guard of the rule can compare with.
fn greatest_bound(Component { store, .. }: Component, rule: &Rule) -> u64 {
    let magnitude = |value| magnitude(store, value);
    let (mut bound, mut stored) = (1u64, 1);
    for literal in &rule.body {
        let terms = match literal {
            Literal::Compute {
                function:
                    Function::Power
                    | Function::ShiftLeft
                    | Function::UnsignedPower
                    | Function::UnsignedShiftLeft,
                ..
            }
            | Literal::Aggregate(_) => {
                return u64::MAX;
            }
            Literal::Compute { arguments, .. } => arguments,
            Literal::Equal(a, b) | Literal::Test(_, a, b) => &vec![*a, *b],
            Literal::Holds(atom) | Literal::Lacks(atom) => {
                stored = store.table(atom.relation).values().map(magnitude).fold(stored, u64::max);
                &atom.terms
            }
        };
        let constants = terms
            .iter()
            .filter_map(|it| if let Term::Value(value) = *it { Some(value) } else { None });
        bound = constants.map(magnitude).fold(bound, u64::saturating_mul);
    }
    bound.saturating_mul(stored)
}

/// A column of a rule's head gets its value from this column of an atom.
struct Flow {
    from: u32,
    to: u32,
    is_computed: bool,
    clause: AxiomId,
}

/// The columns of all the relations of a component, numbered in turn.
struct Columns<'a> {
    component: Component<'a>,
    /// By slot, and then the end.
    firsts: Vec<usize>,
}

impl<'a> Columns<'a> {
    fn new(component: Component<'a>) -> Columns<'a> {
        let mut firsts = vec![0];
        for (slot, &member) in component.members.iter().enumerate() {
            firsts.push(firsts[slot] + component.store.table(member).rows.list.arity);
        }
        Columns { component, firsts }
    }

    fn count(&self) -> usize {
        self.firsts[self.firsts.len() - 1]
    }

    /// Each term of the rule's positive atoms, with its column if that is the component's own.
    fn terms(&self, rule: &Rule) -> impl Iterator<Item = (Term, Option<usize>)> {
        body::positive(&rule.body).flat_map(|(_, atom)| {
            let first = self.component.slot(atom.relation).map(|slot| self.firsts[slot]);
            atom.terms.iter().enumerate().map(move |(at, &term)| (term, first.map(|it| it + at)))
        })
    }

    fn flows(&self, rule: &Rule) -> Vec<Flow> {
        // By variable, once it is bound: the columns that it comes from, and whether it is computed.
        let mut sources: Vec<Option<Vec<(u32, bool)>>> = vec![None; body::width(rule)];
        for (term, column) in self.terms(rule) {
            let Term::Variable(variable) = term else { continue };
            match (&mut sources[variable as usize], column) {
                (source, None) => *source = Some(Vec::new()),
                (source @ None, Some(column)) => *source = Some(vec![(column as u32, false)]),
                _ => {}
            }
        }
        for literal in rule.body.iter().filter(|it| !matches!(it, Literal::Holds(_))) {
            let mut variables = Vec::new();
            body::each_variable(literal, |variable| variables.push(variable as usize));
            let inputs = variables.iter().filter_map(|&it| sources[it].as_ref()).flatten();
            let packs = matches!(literal.record(), Some((_, Term::Variable(it))) if sources[it as usize].is_none());
            let mut from: Vec<_> =
                inputs.map(|&(it, was)| (it, was || packs || literal.is_partial())).collect();
            from.sort_unstable();
            from.dedup();
            variables.iter().for_each(|&it| _ = sources[it].get_or_insert_with(|| from.clone()));
        }
        let mut flows = Vec::new();
        for (&term, to) in
            rule.head.terms.iter().zip(self.firsts[self.component.head_slot(rule)] as u32..)
        {
            let Term::Variable(variable) = term else { continue };
            let from = sources[variable as usize].iter().flatten();
            flows.extend(from.map(|&(from, is_computed)| Flow {
                from,
                to,
                is_computed,
                clause: rule.clause,
            }));
        }
        flows
    }

    /// Whether the rule does anything with a growing value but make it larger and pass it on.
    fn has_guard(&self, rule: &Rule, is_growing: &[bool]) -> bool {
        let (mut bound, mut grows) =
            (Bound::new(body::width(rule), &[]), Bound::new(body::width(rule), &[]));
        let add =
            |set: &mut Bound, term| body::variables(&[term]).for_each(|it: Variable| set.add(it));
        let is_grown = |set: &Bound, term| matches!(term, Term::Variable(_)) && set.has(term);
        for (term, column) in self.terms(rule) {
            let is_growing = column.is_some_and(|it| is_growing[it]);
            if is_grown(&grows, term) || is_growing && bound.has(term) {
                return true;
            }
            add(&mut bound, term);
            if is_growing {
                add(&mut grows, term);
            }
        }
        for literal in rule.body.iter().filter(|it| !matches!(it, Literal::Holds(_))) {
            let mut reads_growing = false;
            body::each_variable(literal, |it| reads_growing |= grows.has(Term::Variable(it)));
            if reads_growing {
                use Function::{Add, Concat, Multiply, Record, Subtract, ToString, UnsignedAdd};
                let result = match *literal {
                    Literal::Equal(a, b) => {
                        if bound.has(a) {
                            b
                        } else {
                            a
                        }
                    }
                    Literal::Compute {
                        function: Add | UnsignedAdd | Multiply | Concat | ToString | Record,
                        result,
                        ..
                    } => result,
                    // `1 - X` goes back and forth.
                    Literal::Compute { function: Subtract, ref arguments, result }
                        if !is_grown(&grows, arguments[1]) =>
                    {
                        result
                    }
                    _ => return true,
                };
                if bound.has(result) {
                    return true;
                }
                add(&mut grows, result);
            }
            bound.pass(literal);
        }
        false
    }
}
