//! Finds the instances of a rule that conclude a given fact.

use rustc_hash::FxHashMap;
use whycert_certs::datalog::{Atom, Literal, RelationId, Rule, RuleId, Term, Value, Variable};

use super::body;
use super::join::{Call, Plan, Purpose, Query, Runner, Scope, Seed, Waves};
use super::storage::Store;
use crate::Error;

/// Plans are made for this many calls, which decides whether an index is worth building.
const EXPECTED_CALLS: usize = 1000;
/// A search that takes more work than this, and more than its relations have rows in all, is then
/// made by waves.
const USUAL_WORK: usize = 256;
const MOST_DATED_ATOMS: usize = 8;

/// A fact of a complete relation: the relation, and a row's number in its table.
pub(super) type Fact = (RelationId, u32);

/// Plans that start from a rule's head, made when first needed.
#[derive(Default)]
pub(super) struct Backward {
    runner: Runner,
    searches: FxHashMap<RuleId, Search>,
    /// For a relation, the auxiliary one that has each fact's wave as a last column.
    dated: FxHashMap<RelationId, RelationId>,
    inputs: Vec<Value>,
}

struct Search {
    /// The head's variables, and for each column of the head the place of its variable, if any.
    inputs: Vec<Variable>,
    places: Vec<Option<usize>>,
    /// One plan, or one for each atom that may be the one from the wave just before.
    plans: Vec<Plan>,
    is_dated: bool,
    /// The work beyond the usual that may be done before it is worth dating the relations.
    allowance: usize,
}

impl Search {
    fn new(store: &Store, rule: &Rule) -> Search {
        let mut inputs = Vec::new();
        let place = |term: &Term| {
            let Term::Variable(variable) = term else { return None };
            inputs.iter().position(|it| it == variable).or_else(|| {
                inputs.push(*variable);
                Some(inputs.len() - 1)
            })
        };
        let places = rule.head.terms.iter().map(place).collect();
        let sizes = body::positive(&rule.body).map(|(_, it)| store.table(it.relation).count());
        let plans = vec![plan(store, rule, &rule.body, &inputs)];
        Search { inputs, places, plans, is_dated: false, allowance: 4 * sizes.sum::<usize>() }
    }

    /// Sets `values` to those of the inputs, if the head matches the row.
    fn bind(&self, head: &Atom, row: &[Value], values: &mut Vec<Value>) -> bool {
        values.clear();
        head.terms.iter().zip(&self.places).zip(row).all(|((&term, place), &value)| match *place {
            Some(place) if place < values.len() => values[place] == value,
            Some(_) => {
                values.push(value);
                true
            }
            None => term == Term::Value(value),
        })
    }
}

/// The variable after the rule's own may be an input too.
fn plan(store: &Store, rule: &Rule, body: &[Literal], inputs: &[Variable]) -> Plan {
    let (outputs, heads) = (body::all_variables(rule), store.table(rule.head.relation));
    let query = Query::new(body, body::width(rule) + 1, &outputs);
    let seed = Seed { atom: &rule.head, rows: heads.rows.list.slice(), calls: EXPECTED_CALLS };
    let query = Query { inputs, waves: Waves::Limit, certain: true, ..query };
    Scope::of(store).plan(&query, Purpose::Calls(Some(seed)))
}

impl Backward {
    /// Visits the bindings of every instance that concludes `row`.
    pub fn each_instance(
        &mut self,
        store: &Store,
        id: RuleId,
        row: &[Value],
        mut visit: impl FnMut(&[Value]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let rule = &store.program.rules[id];
        let search = self.searches.entry(id).or_insert_with(|| Search::new(store, rule));
        if !search.bind(&rule.head, row, &mut self.inputs) {
            return Ok(());
        }
        let call = Call { inputs: &self.inputs, ..Call::WHOLE };
        self.runner.run(Scope::of(store), &search.plans[0], call, |solutions, _| {
            solutions.rows().try_for_each(&mut visit)?;
            Ok(true)
        })
    }

    /// Appends the bindings of a true instance that concludes `row` from facts before `wave`, the
    /// row's own. Returns whether there is one.
    ///
    /// Do not mix calls of this and of [`Backward::each_instance`]: this one changes the plans.
    pub fn earlier_instance(
        &mut self,
        store: &mut Store,
        id: RuleId,
        (row, wave): (&[Value], u32),
        bindings: &mut Vec<Value>,
    ) -> Result<bool, Error> {
        let rule = &store.program.rules[id];
        let search = self.searches.entry(id).or_insert_with(|| Search::new(store, rule));
        if !search.bind(&rule.head, row, &mut self.inputs) {
            return Ok(false);
        }
        if search.allowance == 0 && !search.is_dated {
            date(store, rule, search, &mut self.dated);
        }
        if search.is_dated {
            self.inputs.push(Value(wave - 1));
        }
        let (call, mut is_found) =
            (Call { inputs: &self.inputs, before: wave, parts: None }, false);
        self.runner.work = 0;
        for plan in &search.plans {
            if let Some(found) = self.runner.first(Scope::of(store), plan, call)? {
                bindings.extend_from_slice(found);
                is_found = true;
                break;
            }
        }
        let excess = self.runner.work.saturating_sub(USUAL_WORK);
        search.allowance = search.allowance.saturating_sub(excess);
        Ok(is_found)
    }
}

/// Some premise of a fact is from the wave just before it. Looking that one up by its wave spares a
/// scan where the head does not say which fact it is, as with `Y = X * 3 % 7`.
fn date(
    store: &mut Store,
    rule: &Rule,
    search: &mut Search,
    dated: &mut FxHashMap<RelationId, RelationId>,
) {
    let is_derived = |atom: &Atom| store.table(atom.relation).last_wave > 0;
    let derived: Vec<_> = body::positive(&rule.body).filter(|(_, atom)| is_derived(atom)).collect();
    if derived.is_empty() || derived.len() > MOST_DATED_ATOMS {
        search.allowance = usize::MAX;
        return;
    }
    let wave = body::width(rule) as Variable;
    search.inputs.push(wave);
    search.plans.clear();
    search.is_dated = true;
    for (position, atom) in derived {
        let relation = *dated.entry(atom.relation).or_insert_with(|| {
            let table = store.table(atom.relation).certain().dated();
            store.add(table)
        });
        let terms = atom.terms.iter().copied().chain([Term::Variable(wave)]).collect();
        let mut body = rule.body.clone();
        body[position as usize] = Literal::Holds(Atom { relation, terms });
        search.plans.push(plan(store, rule, &body, &search.inputs));
    }
}

/// The fact that an atom is under the bindings of an instance. `row` is a buffer.
pub(super) fn premise(
    store: &Store,
    atom: &Atom,
    bindings: &[Value],
    row: &mut Vec<Value>,
) -> Fact {
    row.clear();
    row.extend(atom.terms.iter().filter_map(|&term| body::value(term, bindings)));
    let number = store.table(atom.relation).rows.find(row);
    (atom.relation, number.expect("the join has found this row"))
}
