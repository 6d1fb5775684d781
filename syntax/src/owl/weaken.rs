//! Weaker forms of axioms, for laconic justifications. They are proposals, which the kernel checks.

use whycert_certs::{AxiomId, Text};

use super::canonical::canonicalise;
use super::document::Mention;
use super::goals::read_canonical;
use super::vocabulary::{LITERAL, THING};
use super::{Document, Kind, Op, TermId, Terms, functional};
use crate::Error;

impl Document {
    /// The axiom with one part struck out, in each possible way, as canonical text. Larger parts
    /// come first. In a list of more than `runs` members, a part is one of so many runs of them.
    pub fn weakenings(&self, axiom: AxiomId, runs: usize) -> Vec<Text> {
        let mut terms = Terms::default();
        let axiom = terms.copy(self.terms(), self.axioms[axiom]);
        // No goal can name the ontology's anonymous individuals, so nothing could be checked.
        if !terms.anonymous_in(axiom).is_empty() {
            return Vec::new();
        }
        let mut all = vec![axiom];
        all.extend(strike(&mut terms, axiom, true, runs));
        let (terms, all) = canonicalise(terms, &all);
        let mut seen = hashbrown::HashSet::new();
        let distinct = all.into_iter().filter(|&it| seen.insert(it));
        distinct.skip(1).map(|it| functional::write(&terms, it).into()).collect()
    }

    /// The most members of any list in the axiom.
    pub fn width(&self, axiom: AxiomId) -> usize {
        width(self.terms(), self.axioms[axiom])
    }

    /// A document of just these axioms in canonical text. Each takes the number and place of the
    /// axiom that it is paired with.
    pub fn rewritten(&self, axioms: &[(AxiomId, Text)]) -> Result<Document, Error> {
        let (terms, rewritten) = read_canonical(axioms.iter().map(|(_, text)| text))?;
        let mentions = axioms
            .iter()
            .zip(rewritten)
            .map(|((original, _), term)| Mention { term, ..self.mentions(*original)[0].clone() });
        Ok(self.derive(terms, mentions.collect(), Vec::new()))
    }
}

fn width(terms: &Terms, term: TermId) -> usize {
    let args = terms.args(term);
    args.iter().map(|&arg| width(terms, arg)).fold(args.len(), usize::max)
}

/// The term with one part struck out, so that it is `weaker` (it holds of more), or else stronger.
fn strike(terms: &mut Terms, term: TermId, weaker: bool, runs: usize) -> Vec<TermId> {
    use Op::*;
    let (op, args) = (terms.op(term), terms.args(term).to_vec());
    let mut results = Vec::new();
    let fewest = match op {
        ObjectIntersectionOf | DataIntersectionOf if weaker => 1,
        ObjectUnionOf | DataUnionOf | ObjectOneOf | DataOneOf if !weaker => 1,
        EquivalentClasses | DisjointClasses | SameIndividual | DifferentIndividuals => 2,
        EquivalentObjectProperties | EquivalentDataProperties => 2,
        _ => usize::MAX,
    };
    if args.len() > fewest {
        let length = args.len().div_ceil(runs).min(args.len() - fewest);
        for start in (0..args.len()).step_by(length) {
            let rest = args.get(start + length..).unwrap_or_default();
            results.push(terms.intern(op, &[&args[..start], rest].concat()));
        }
    }
    let mut directions =
        |op, a, b| results.extend([[a, b], [b, a]].map(|it| terms.intern(op, &it)));
    match (op, &args[..]) {
        (EquivalentClasses, &[a, b]) => directions(SubClassOf, a, b),
        (EquivalentObjectProperties, &[a, b]) => directions(SubObjectPropertyOf, a, b),
        (EquivalentDataProperties, &[a, b]) => directions(SubDataPropertyOf, a, b),
        (DisjointUnion, &[class, ref members @ ..]) => {
            let union = terms.intern(ObjectUnionOf, members);
            results.push(terms.intern(EquivalentClasses, &[class, union]));
            results.push(terms.intern(DisjointClasses, members));
        }
        (ObjectHasValue | DataHasValue, &[role, _]) if weaker => {
            let data = op == DataHasValue;
            let args = [role, top(terms, data)];
            results.push(
                terms.intern(if data { DataSomeValuesFrom } else { ObjectSomeValuesFrom }, &args),
            );
        }
        _ => {}
    }
    for (position, &arg) in args.iter().enumerate() {
        let Some(alike) = polarity(op, position) else { continue };
        let mut variants = strike(terms, arg, weaker == alike, runs);
        if weaker && matches!(op, ObjectSomeValuesFrom | DataSomeValuesFrom) {
            variants.insert(0, top(terms, terms.op(arg).kind() == Kind::Range));
        }
        for variant in variants.into_iter().filter(|&it| it != arg) {
            let mut args = args.clone();
            args[position] = variant;
            results.push(terms.intern(op, &args));
        }
    }
    results
}

/// Whether the term gets weaker as this argument does, or stronger, if either.
fn polarity(op: Op, position: usize) -> Option<bool> {
    use Op::*;
    match (op, position) {
        (ObjectIntersectionOf | DataIntersectionOf | ObjectUnionOf | DataUnionOf, _)
        | (
            ObjectSomeValuesFrom | DataSomeValuesFrom | ObjectAllValuesFrom | DataAllValuesFrom,
            1,
        )
        | (SubClassOf | ObjectPropertyDomain | ObjectPropertyRange, 1)
        | (DataPropertyDomain | DataPropertyRange, 1)
        | (ClassAssertion, 0) => Some(true),
        (ObjectComplementOf | DataComplementOf | DisjointClasses, _) | (SubClassOf | HasKey, 0) => {
            Some(false)
        }
        _ => None,
    }
}

fn top(terms: &mut Terms, data: bool) -> TermId {
    if data { terms.leaf(Op::Datatype, LITERAL) } else { terms.leaf(Op::Class, THING) }
}
