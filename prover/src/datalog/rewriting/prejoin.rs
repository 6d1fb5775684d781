//! Finds the atoms that a body would join again for each value of a bound.
//!
//! In `sum p : { sale(u, i), price(i, p), u <= t }` every sale before `t` is looked up in `price`,
//! for each `t`. Once the two are one relation, its range tree gives the sum. In the same way, the
//! search for a witness `y` in `late(x) :- a(x), b(y), !c(y), y > x` ends at the first row.

use whycert_certs::datalog::{
    Atom, Literal, MAX_ARITY, Rewrite, Rule, RuleId, Term, Test, Variable,
};

use crate::datalog::body;

/// Those of one rule. Its aggregates come first, as a prejoin of the body moves them.
pub(super) fn of_rule(id: RuleId, rule: &Rule) -> Vec<Rewrite> {
    let prejoin = |aggregate, positions| Rewrite::Prejoin { rule: id, aggregate, positions };
    let mut found = Vec::new();
    for (position, literal) in (0..).zip(&rule.body) {
        if let Literal::Aggregate(it) = literal {
            found.extend(group(&it.body, &it.inputs, true).map(|it| prejoin(Some(position), it)));
        }
    }
    let outer = Vec::from_iter(body::variables(&rule.head.terms));
    found.extend(group(&rule.body, &outer, false).map(|it| prejoin(None, it)));
    found
}

/// The positions of an atom with a variable that is bounded on one side, and of the atoms that
/// hang on it. None of their variables but the atom's own is `outer`.
fn group(body: &[Literal], outer: &[Variable], is_aggregate: bool) -> Option<Vec<u32>> {
    body::positive(body).find_map(|(position, atom)| {
        let bound = one_bound(body, atom, outer)?;
        let own = Vec::from_iter(body::variables(&atom.terms));
        let (mut positions, mut known) = (vec![position], own.clone());
        let is_used_by_others = |variable, own: u32| {
            let mut others = (0..).zip(body).filter(|it| it.0 != own);
            others.any(|it| it.1.outer_terms().any(|it| it == Term::Variable(variable)))
        };
        while let Some((next, atom)) = (0..).zip(body).find_map(|(next, literal)| {
            let (Literal::Holds(other) | Literal::Lacks(other)) = literal else { return None };
            let variables = || body::variables(&other.terms);
            // Outside an aggregate it must only filter, so that the new relation is no larger.
            let may_bind = |it| {
                matches!(literal, Literal::Holds(_))
                    && (it != bound && !outer.contains(&it))
                    && (is_aggregate || !is_used_by_others(it, next))
            };
            let hangs = variables().any(|it| known.contains(&it) && !outer.contains(&it))
                && variables().all(|it| known.contains(&it) || may_bind(it));
            (hangs && !positions.contains(&next)).then_some((next, other))
        }) {
            positions.push(next);
            known.extend(body::variables(&atom.terms));
        }
        positions.sort_unstable();
        (positions.len() > 1 && known.len() <= MAX_ARITY).then_some(positions)
    })
}

/// The variable from elsewhere that bounds one of the atom's, unless there is a bound on its other
/// side too. A band is narrow, or its join would be huge anyway.
fn one_bound(body: &[Literal], atom: &Atom, outer: &[Variable]) -> Option<Variable> {
    let is_own = |it| atom.terms.contains(&Term::Variable(it));
    body::variables(&atom.terms).filter(|it| !outer.contains(it)).find_map(|own| {
        let side = |is_upper: bool| {
            body.iter().find_map(|literal| match *literal {
                Literal::Test(
                    Test::Less | Test::LessOrEqual,
                    Term::Variable(a),
                    Term::Variable(b),
                ) => {
                    let (this, bound) = if is_upper { (a, b) } else { (b, a) };
                    (this == own && !is_own(bound)).then_some(bound)
                }
                _ => None,
            })
        };
        side(true).xor(side(false))
    })
}
