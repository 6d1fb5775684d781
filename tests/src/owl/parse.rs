//! Reads back what [`print`](super::print) writes, with prefixed names or whole IRIs.

use super::datatypes::{DATATYPES, LITERALS};
use super::print::PREFIXES;
use super::{Axiom, Expr, Role, Term};
use crate::sexpr::{self, Sexpr};

/// The axioms in `text`, if it has nothing else and uses only the names that the tree can hold.
pub fn parse_axioms(text: &str) -> Option<Vec<Axiom>> {
    let shorten = |text: String, (name, iri): &(&str, &str)| text.replace(&format!("<{iri}"), name);
    let text = PREFIXES.iter().fold(text.to_owned(), shorten).replace('>', "");
    all(&sexpr::parse(&text)?, axiom)
}

fn all<T>(items: &[Sexpr], read: fn(&Sexpr) -> Option<T>) -> Option<Vec<T>> {
    items.iter().map(read).collect()
}

/// The word without `Object` or `Data`, which the arguments tell.
fn keyword(it: &Sexpr) -> String {
    it.word.replace("Object", "").replace("Data", "")
}

fn axiom(it: &Sexpr) -> Option<Axiom> {
    Some(match (keyword(it).as_str(), it.arguments.as_slice()) {
        ("SubClassOf", [sub, sup]) => Axiom::Sub(expr(sub)?, expr(sup)?),
        ("EquivalentClasses", classes) => Axiom::Equivalent(all(classes, expr)?),
        ("DisjointClasses", classes) => Axiom::Disjoint(all(classes, expr)?),
        ("SubPropertyOf", [sub, sup]) if sub.arguments.is_empty() => {
            Axiom::SubRole(vec![role(sub)?], role(sup)?)
        }
        ("SubPropertyOf", [chain, sup]) => Axiom::SubRole(all(&chain.arguments, role)?, role(sup)?),
        ("EquivalentProperties", [r, s]) => Axiom::EquivalentRoles(role(r)?, role(s)?),
        ("TransitiveProperty", [r]) => Axiom::Transitive(role(r)?),
        ("ReflexiveProperty", [r]) => Axiom::Reflexive(role(r)?),
        ("PropertyDomain", [r, class]) => Axiom::Domain(role(r)?, expr(class)?),
        ("PropertyRange", [r, class]) => Axiom::Range(role(r)?, expr(class)?),
        ("FunctionalProperty", [r]) => Axiom::Functional(role(r)?),
        ("HasKey", [class, objects, data]) => {
            let roles = [all(&objects.arguments, role)?, all(&data.arguments, role)?];
            Axiom::Key(expr(class)?, roles.concat())
        }
        ("ClassAssertion", [class, a]) => Axiom::Member(expr(class)?, term(a)?),
        ("PropertyAssertion", [r, a, b]) => Axiom::Edge(role(r)?, term(a)?, term(b)?),
        ("NegativePropertyAssertion", [r, a, b]) => Axiom::NoEdge(role(r)?, term(a)?, term(b)?),
        ("SameIndividual", terms) => Axiom::Same(all(terms, term)?),
        ("DifferentIndividuals", terms) => Axiom::Different(all(terms, term)?),
        _ => return None,
    })
}

fn expr(it: &Sexpr) -> Option<Expr> {
    Some(match (keyword(it).as_str(), it.arguments.as_slice()) {
        (_, []) => {
            let datatypes = (0..DATATYPES.len() as u8).map(Expr::Datatype);
            let classes = (0..26).map(Expr::Class).chain([Expr::Thing, Expr::Nothing]);
            named(it, classes.chain(datatypes))?
        }
        ("IntersectionOf", operands) => Expr::And(all(operands, expr)?),
        ("UnionOf", operands) => Expr::Or(all(operands, expr)?),
        ("ComplementOf", [operand]) => Expr::Not(expr(operand)?.into()),
        ("SomeValuesFrom", [r, filler]) => Expr::Exists(role(r)?, expr(filler)?.into()),
        ("AllValuesFrom", [r, filler]) => Expr::Only(role(r)?, expr(filler)?.into()),
        ("HasValue", [r, a]) => Expr::HasValue(role(r)?, term(a)?),
        ("HasSelf", [r]) => Expr::HasSelf(role(r)?),
        ("OneOf", terms) => Expr::OneOf(all(terms, term)?),
        _ => return None,
    })
}

fn role(it: &Sexpr) -> Option<Role> {
    let roles = (0..4).map(Role::Object).chain((0..2).map(Role::Data));
    named(it, roles.chain([Role::Top, Role::Bottom, Role::BottomData]))
}

fn term(it: &Sexpr) -> Option<Term> {
    let individuals = (0..8).flat_map(|it| [Term::Named(it), Term::Anonymous(it)]);
    named(it, individuals.chain((0..LITERALS.len() as u8).map(Term::Literal)))
}

fn named<T: ToString>(it: &Sexpr, mut candidates: impl Iterator<Item = T>) -> Option<T> {
    candidates.find(|candidate| candidate.to_string() == it.word)
}
