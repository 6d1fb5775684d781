//! Finds the instance of a rule that has exactly some premises.

use whycert_certs::datalog::{Atom, Literal, RelationId, Rule, Term, Value};
use whycert_prover::Error;

/// A step with many premises of one relation is given up after so many tries.
const MOST_TRIES: usize = 100_000;

pub(super) type Fact = (RelationId, Vec<Value>);

pub(super) fn positive(rule: &Rule) -> impl Iterator<Item = &Atom> {
    rule.body.iter().filter_map(|it| if let Literal::Holds(atom) = it { Some(atom) } else { None })
}

/// The fact that an atom is under the bindings, which bind all its variables.
pub(super) fn ground(atom: &Atom, bindings: &[Value]) -> Fact {
    let value = |term: &Term| match *term {
        Term::Variable(variable) => bindings.get(variable as usize).copied(),
        Term::Value(value) => Some(value),
        Term::Any => None,
    };
    (atom.relation, atom.terms.iter().filter_map(value).collect())
}

/// Whether the instance negates the claimed atom. Soufflé prints some value where a rule has `_`.
pub(super) fn negates(rule: &Rule, bindings: &[Value], claimed: &Atom) -> bool {
    let agree = |(own, claimed): (&Term, &Term)| match *own {
        Term::Variable(variable) => *claimed == Term::Value(bindings[variable as usize]),
        Term::Value(_) => own == claimed,
        Term::Any => true,
    };
    rule.body.iter().any(|literal| {
        matches!(literal, Literal::Lacks(own)
            if own.relation == claimed.relation && own.terms.iter().zip(&claimed.terms).all(agree))
    })
}

/// The values of a rule's variables, where known.
type Bindings = Vec<Option<Value>>;

/// Pairs the positive atoms with premises so that none is spare, in each way until `finish` takes
/// the bindings. The rows that an aggregate folds over may be listed too.
pub(super) fn search<T>(
    rule: &Rule,
    row: &[Value],
    premises: &[&Fact],
    mut finish: impl FnMut(&[Option<Value>]) -> Result<Option<T>, Error>,
) -> Result<Option<T>, Error> {
    let atoms: Vec<_> = positive(rule).collect();
    let Some(start) = unify(&rule.head, row, &vec![None; rule.variables as usize]) else {
        return Ok(None);
    };
    // For each atom so far: the bindings before it, and how many premises it has tried.
    let mut path = vec![(start, 0)];
    // Each atom begins at its own position, which is where an engine puts its premise.
    let choice = |atom: usize, tried: usize| premises[(atom + tried) % premises.len()];
    for _ in 0..MOST_TRIES {
        let Some(depth) = path.len().checked_sub(1) else { break };
        if depth == atoms.len() {
            let is_used = |fact| (0..depth).any(|atom| choice(atom, path[atom].1 - 1) == fact);
            if premises.iter().all(|&fact| is_used(fact) || aggregates(rule, fact.0))
                && let Some(found) = finish(&path[depth].0)?
            {
                return Ok(Some(found));
            }
        }
        let (bindings, tried) = &mut path[depth];
        if depth == atoms.len() || *tried == premises.len() {
            path.pop();
            continue;
        }
        let (relation, values) = choice(depth, *tried);
        *tried += 1;
        if *relation == atoms[depth].relation {
            let next = unify(atoms[depth], values, bindings);
            path.extend(next.map(|bindings| (bindings, 0)));
        }
    }
    Ok(None)
}

/// Whether one of the rule's aggregates folds over the relation.
pub(super) fn aggregates(rule: &Rule, relation: RelationId) -> bool {
    let reads = |it: &Literal| matches!(it, Literal::Holds(atom) if atom.relation == relation);
    rule.body.iter().any(|it| matches!(it, Literal::Aggregate(it) if it.body.iter().any(reads)))
}

fn unify(atom: &Atom, row: &[Value], bindings: &Bindings) -> Option<Bindings> {
    let mut bindings = bindings.clone();
    let fits = atom.terms.iter().zip(row).all(|(&term, &value)| match term {
        Term::Variable(variable) => *bindings[variable as usize].get_or_insert(value) == value,
        other => other == Term::Value(value),
    });
    fits.then_some(bindings)
}
