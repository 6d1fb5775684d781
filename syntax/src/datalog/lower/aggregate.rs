//! Aggregates: which of their variables come from outside, and which solutions count as one.

use std::rc::Rc;

use hashbrown::HashSet;
use whycert_certs::datalog::{
    Aggregate, Atom, Fold, Literal, MAX_AGGREGATE_NESTING, Term, Variable,
};

use super::order::{each_in_terms, each_variable};
use super::{Body, Lowering, Scope, Slot};
use crate::datalog::ast::{self, Condition, Conjunction, Expression, Form, leaves, leaves_of};
use crate::datalog::fault::{Fault, fault, unsafe_rule};

/// What the solutions in one group of Nemo's aggregate agree on.
pub(super) struct Group<'a> {
    variables: Scope<'a>,
    /// Each computed argument of the head, with its value for the group.
    computed: Vec<(Term, &'a Expression<'a>)>,
}

impl<'a> Lowering<'a, '_> {
    /// Nemo groups by the value of every other argument, and by the variables beside the aggregate.
    pub(super) fn head(
        &mut self,
        body: &mut Body<'a>,
        head: &'a ast::Atom<'a>,
    ) -> Result<Atom, Fault> {
        let mut group = Group { variables: Scope::new(), computed: Vec::new() };
        let mut terms = vec![Term::Any; head.arguments.len()];
        let mut grouped = None;
        for (column, argument) in head.arguments.iter().enumerate() {
            let leaves = leaves([argument]);
            if grouped.is_none() && leaves.iter().any(|leaf| matches!(leaf.form, Form::Grouped(..)))
            {
                grouped = Some(column);
            } else {
                terms[column] = self.term(body, argument)?;
            }
            if grouped == Some(column) || argument.variable().is_some() {
                let names = leaves.into_iter().filter_map(Expression::variable);
                group.variables.extend(names.map(|name| (name, body.scope[name])));
            } else if !argument.parts().is_empty() {
                group.computed.push((terms[column], argument));
            }
        }
        if let Some(column) = grouped {
            body.group = Some(group);
            terms[column] = self.term(body, &head.arguments[column])?;
        }
        Ok(Atom { relation: head.relation, terms })
    }

    /// Nemo's aggregate folds over a second copy of the rule's body.
    pub(super) fn grouped(
        &mut self,
        body: &mut Body<'a>,
        result: Term,
        (at, fold): (usize, Fold),
        arguments: &'a [Expression<'a>],
    ) -> Result<(), Fault> {
        let Some(group) = body.group.take() else {
            return fault(
                arguments[0].at,
                "an aggregate must be in a head, and the only one there",
            );
        };
        // The 1 of a count is not written, and has the aggregate's own place.
        let first =
            arguments.iter().find(|argument| argument.at != at).and_then(Expression::variable);
        if let Some(name) = first.filter(|name| group.variables.contains_key(name)) {
            return fault(
                at,
                format!("`{name}` is both aggregated and grouped by, which Nemo does not allow"),
            );
        }
        let first_local = self.open()?;
        let mut inner = self.body(body.conditions, group.variables, &[])?;
        for (value, expression) in group.computed {
            self.equate(&mut inner, value, expression)?;
        }
        let terms = self.terms(&mut inner, arguments)?;
        let aggregate = self.close(first_local, inner.literals, fold, terms, result)?;
        body.literals.push(aggregate);
        Ok(())
    }

    /// Soufflé's aggregate takes from outside the variables that are bound there without its help,
    /// except those of its value.
    pub(super) fn aggregate(
        &mut self,
        body: &mut Body<'a>,
        result: Term,
        it: &'a ast::Aggregate<'a>,
    ) -> Result<(), Fault> {
        let value = std::slice::from_ref(&it.value);
        let bound = self.bound(body.conditions, &body.outer, Some(it))?;
        let mut visible = body.scope.clone();
        visible.retain(|name, _| bound.contains(name));
        let own = self.bound(&it.body, &visible, None)?;
        for name in leaves(value).into_iter().filter_map(Expression::variable) {
            if visible.remove(name).is_some() && it.value.variable().is_none() {
                let cause = format!(
                    "`{name}` is bound outside the aggregate, but in its value it is a new variable"
                );
                return fault(
                    it.value.at,
                    format!("{cause}; rename it, or equate a new one with it inside"),
                );
            }
        }

        let first_local = self.open()?;
        let mut inner = self.body(&it.body, visible.clone(), value)?;
        let mut terms = self.terms(&mut inner, value)?;
        if it.fold.counts_solutions() {
            let wildcards_count = counts_rows(&it.body, &visible) && !it.value.has_range();
            if wildcards_count && may_merge_columns(&it.body, &self.bodies, &visible) {
                let cause = "an equation links this atom's variables, so how Soufflé counts its `_` depends on its optimiser";
                return fault(it.value.at, format!("{cause}; give each `_` a name"));
            }
            // A `_` in the record of an atom always counts.
            let mut in_records = Vec::new();
            for atom in it.body.iter().filter(|it| matches!(***it, Condition::Holds(_))) {
                let records = atom.arguments().iter().filter(|it| it.form != Form::Wildcard);
                in_records.extend(leaves(records).into_iter().map(|leaf| leaf.at));
            }
            let counts = |variable: &Variable| {
                let Slot { name, at, .. } = self.slots[*variable as usize];
                inner.scope.get(name) == Some(variable)
                    || name == "_" && (wildcards_count || in_records.contains(&at))
            };
            terms.extend(it.value.has_range().then_some(terms[0]));
            terms.extend(
                (first_local..self.slots.len() as Variable).filter(counts).map(Term::Variable),
            );
        }
        let aggregate = self.close(first_local, inner.literals, it.fold, terms, result)?;
        body.literals.push(aggregate);

        let bound = self.bound(body.conditions, &body.outer, None)?;
        let (mut witnesses, mut others) = (Scope::new(), Scope::new());
        for (&name, &variable) in body.scope.iter().filter(|it| !bound.contains(it.0)) {
            if own.contains(name) { &mut witnesses } else { &mut others }.insert(name, variable);
        }
        if let Some(&first) = witnesses.values().min() {
            if it.fold.counts_solutions() {
                let slot = &self.slots[first as usize];
                let cause =
                    "is bound only inside a `count`, `sum` or `mean`; bind it outside as well";
                return unsafe_rule(slot.at, &format!("`{}` {cause}", slot.name));
            }
            if let Some(name) = it.value.variable().filter(|name| witnesses.contains_key(name)) {
                // Soufflé accepts this, and lets the variable range over all solutions.
                let remedy = "use the aggregate's result outside it";
                return fault(
                    it.value.at,
                    format!("`{name}` is both the value and a witness; {remedy}"),
                );
            }
            // A witness comes from a solution whose value is the least or greatest.
            visible.extend(witnesses);
            let of_value =
                Vec::from_iter(leaves(value).into_iter().filter_map(Expression::variable));
            let is_other = |name: &&str| {
                own.contains(name) && !visible.contains_key(name) && !of_value.contains(name)
            };
            let other = leaves_of(&it.body)
                .into_iter()
                .find_map(|it| Some((it.at, it.variable().filter(is_other)?)));
            self.beside_witness = self.beside_witness.or(other);
            let mut copy = self.body(&it.body, visible, value)?;
            self.equate(&mut copy, result, &it.value)?;
            body.literals.extend(copy.literals);
        }
        self.lift_witnesses(body, it, &others)
    }

    /// An inner aggregate that binds one of the `wanted` variables is repeated in `body`.
    fn lift_witnesses(
        &mut self,
        body: &mut Body<'a>,
        it: &'a ast::Aggregate<'a>,
        wanted: &Scope<'a>,
    ) -> Result<(), Fault> {
        for leaf in leaves_of(&it.body) {
            let Form::Aggregate(inner) = &leaf.form else { continue };
            if self
                .bound(&inner.body, &Scope::new(), None)?
                .iter()
                .any(|name| wanted.contains_key(name))
            {
                self.term(body, leaf)?;
            } else {
                self.lift_witnesses(body, inner, wanted)?;
            }
        }
        Ok(())
    }

    /// The names that atoms and equations bind, if every aggregate but `except` has a value.
    fn bound(
        &mut self,
        conditions: &'a Conjunction<'a>,
        outer: &Scope<'a>,
        except: Option<&ast::Aggregate<'a>>,
    ) -> Result<HashSet<&'a str>, Fault> {
        let mut bound: HashSet<_> = outer.keys().copied().collect();
        let size = bound.len() + leaves_of(conditions).len();
        loop {
            self.allowance.spend(size, self.at)?;
            let before = bound.len();
            for condition in conditions {
                match &**condition {
                    Condition::Holds(atom) => {
                        bound.extend(atom.arguments.iter().flat_map(bindable))
                    }
                    Condition::Equal([left, right]) => {
                        for (target, source) in [(left, right), (right, left)] {
                            let known = |leaf: &&Expression<'a>| match &leaf.form {
                                Form::Variable(name) => bound.contains(name),
                                Form::Aggregate(it) => {
                                    !except.is_some_and(|e| std::ptr::eq(e, &**it))
                                }
                                _ => true,
                            };
                            if leaves([source]).iter().all(known) {
                                bound.extend(bindable(target));
                            }
                        }
                    }
                    Condition::Lacks(_) | Condition::Test(..) => {}
                }
            }
            if bound.len() == before {
                return Ok(bound);
            }
        }
    }

    /// Starts an aggregate. Variables from the returned one on are local to it.
    fn open(&mut self) -> Result<Variable, Fault> {
        if self.depth == MAX_AGGREGATE_NESTING {
            return fault(self.at, format!("aggregates nest at most {MAX_AGGREGATE_NESTING} deep"));
        }
        self.depth += 1;
        Ok(self.slots.len() as Variable)
    }

    /// Ends an aggregate. `terms` are its value and then what tells its solutions apart.
    fn close(
        &mut self,
        first_local: Variable,
        mut literals: Vec<Literal>,
        fold: Fold,
        mut terms: Vec<Term>,
        result: Term,
    ) -> Result<Literal, Fault> {
        self.depth -= 1;
        let (mut inputs, mut distinct) = (Vec::new(), Vec::new());
        each_variable(&mut literals, &mut |variable| inputs.push(*variable));
        each_in_terms(&mut terms[..1], &mut |variable| inputs.push(*variable));
        each_in_terms(&mut terms[1..], &mut |variable| distinct.push(*variable));
        inputs.retain(|&variable| variable < first_local);
        distinct.retain(|&variable| variable >= first_local);
        for list in [&mut inputs, &mut distinct] {
            list.sort_unstable();
            list.dedup();
        }
        let body = self.order(literals, &inputs, &terms)?;
        Ok(Literal::Aggregate(Aggregate { fold, inputs, body, distinct, value: terms[0], result }))
    }
}

/// The variables that matching the expression against a value binds.
fn bindable<'a>(expression: &Expression<'a>) -> Vec<&'a str> {
    match &expression.form {
        Form::Cast(..) | Form::Record(..) => expression.parts().iter().flat_map(bindable).collect(),
        _ => Vec::from_iter(expression.variable()),
    }
}

/// Whether solutions that differ only in a `_` count separately.
///
/// They do where Soufflé scans one relation and need not compare its columns. For any other body it
/// first collects the values of the named variables, as a set.
fn counts_rows(conditions: &Conjunction, outer: &Scope) -> bool {
    let mut atoms = conditions.iter().filter(|it| matches!(***it, Condition::Holds(_)));
    let (Some(atom), None) = (atoms.next(), atoms.next()) else { return false };
    let mut seen = HashSet::new();
    let mut names = leaves(atom.arguments()).into_iter().filter_map(Expression::variable);
    let repeats = !names.all(|name| seen.insert(name));
    let in_atom = |side: &Expression| {
        side.variable().is_some_and(|name| seen.contains(name) && !outer.contains_key(name))
    };
    let equates = |it: &Rc<Condition>| matches!(&**it, Condition::Equal(sides) if sides.iter().all(in_atom) && sides[0] != sides[1]);
    let nests = leaves_of(conditions).iter().any(|leaf| matches!(leaf.form, Form::Aggregate(_)));
    let ranges = conditions.iter().flat_map(|it| it.arguments()).any(Expression::has_range);
    !(repeats || conditions.iter().any(equates) || nests || ranges)
}

/// Whether the one atom of an aggregate has a `_`, and two variables that equations connect.
fn may_merge_columns(conditions: &Conjunction, bodies: &[&Conjunction], outer: &Scope) -> bool {
    fn names<'a>(all: &[Expression<'a>]) -> Vec<&'a str> {
        leaves(all).into_iter().filter_map(Expression::variable).collect()
    }
    let atom = conditions.iter().find(|it| matches!(***it, Condition::Holds(_)));
    let Some(atom) = atom.filter(|it| it.arguments().iter().any(|it| it.form == Form::Wildcard))
    else {
        return false;
    };
    // `z = x * y` links nothing if it only gives a name to the product.
    let binding =
        conditions.iter().filter(|it| matches!(***it, Condition::Holds(_) | Condition::Equal(_)));
    let bound: Vec<_> = binding.flat_map(|it| names(it.arguments())).collect();
    let is_new = |name: &str| {
        !outer.contains_key(name) && bound.iter().filter(|it| **it == name).count() == 1
    };
    let links = |it: &&Rc<Condition>| {
        let is_own = conditions.iter().any(|own| Rc::ptr_eq(own, it));
        matches!(&***it, Condition::Equal(sides) if !(is_own && sides.iter().filter_map(Expression::variable).any(is_new)))
    };
    let mut groups: Vec<HashSet<&str>> = Vec::new();
    for equation in bodies.iter().copied().flatten().filter(links) {
        let mut joined: HashSet<_> = names(equation.arguments()).into_iter().collect();
        let linked: Vec<_> = groups.extract_if(.., |group| !group.is_disjoint(&joined)).collect();
        joined.extend(linked.into_iter().flatten());
        groups.push(joined);
    }
    let own = names(atom.arguments());
    groups.iter().any(|group| own.iter().filter(|name| group.contains(*name)).count() > 1)
}
