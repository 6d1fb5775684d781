//! What one verified classification or model holds, and another does not.

use std::borrow::Cow;

use whycert_certs::Text;
use whycert_certs::datalog::{RelationId, Rows, Value};
use whycert_certs::el::{Concept, ConceptId, NOTHING, THING};
use whycert_verdict::{Checked, RootCauses, Tables, Verdict};

use super::edges::has_keys_or_rules;
use super::edits::Translation;
use crate::edges::counterpart;
use crate::view::{Facts, Taxonomy};

/// A subsumption between names or a fact, in the ids of the theory that entails it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entailment<'a> {
    /// The first class or individual lies within the second.
    Subsumption(ConceptId, ConceptId),
    /// A row of a relation.
    Fact(RelationId, &'a [Value]),
}

/// The entailments that one theory has over another, the direct ones first.
pub struct Difference<'a> {
    /// Whether this is all, as far as the supported axioms go. It is not if a name may have
    /// further superclasses, or a fact is undefined.
    pub is_exact: bool,
    /// The kernel's verdict on both sides.
    pub verdict: Verdict,
    side: Side<'a>,
    /// A rank, which is 0 for what is direct; then two concepts, or a relation and a row's position.
    items: Vec<[u32; 3]>,
}

enum Side<'a> {
    Ontology(Taxonomy<'a>),
    Program(Facts<'a>, Vec<Cow<'a, Rows>>),
}

impl<'a> Difference<'a> {
    /// None unless both hold a verified classification, or both a verified model.
    pub fn of(has: &'a Checked<'a>, lacks: &Checked) -> Option<Difference<'a>> {
        let mut difference = match Taxonomy::of(has) {
            Some(taxonomy) => subsumptions(has, taxonomy, &Taxonomy::of(lacks)?),
            None => facts((Facts::of(has)?, has.model()?), (Facts::of(lacks)?, lacks.model()?)),
        };
        difference.items.sort_unstable();
        Some(difference)
    }

    /// The number of entailments.
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Each entailment, and whether it is direct: a step of the taxonomy, an unsatisfiable class
    /// that is not so through another, or a given fact. Derived facts come by their waves.
    pub fn iter(&self) -> impl Iterator<Item = (Entailment<'_>, bool)> {
        self.items.iter().map(|&[rank, first, second]| {
            let entailment = match &self.side {
                Side::Ontology(_) => Entailment::Subsumption(first, second),
                Side::Program(facts, rows) => {
                    let arity = facts.document.program().relations[first as usize].arity;
                    Entailment::Fact(first, rows[first as usize].row(second, arity as usize))
                }
            };
            (entailment, rank == 0)
        })
    }

    /// One of the entailments in the user's notation.
    pub fn text(&self, entailment: Entailment) -> String {
        let (Side::Ontology(taxonomy), Entailment::Subsumption(sub, sup)) =
            (&self.side, entailment)
        else {
            return self.goal(entailment).to_string();
        };
        let verb = match [sub, sup].map(|it| taxonomy.kind(it) == Concept::Individual) {
            [true, true] => "SameAs",
            [true, false] => "Type",
            [false, true] => {
                return format!("{} SubClassOf {{{}}}", taxonomy.name(sub), taxonomy.name(sup));
            }
            [false, false] => "SubClassOf",
        };
        format!("{} {verb} {}", taxonomy.name(sub), taxonomy.name(sup))
    }

    /// One of the entailments as a goal in canonical text.
    pub fn goal(&self, entailment: Entailment) -> Text {
        match (&self.side, entailment) {
            (Side::Ontology(taxonomy), Entailment::Subsumption(sub, sup)) => {
                taxonomy.ontology.subsumption_goal(sub, sup)
            }
            (Side::Program(facts, _), Entailment::Fact(relation, row)) => {
                facts.printer.fact(relation, row).into()
            }
            _ => unreachable!("the entailment is of this difference"),
        }
    }
}

fn subsumptions<'a>(checked: &Checked, has: Taxonomy<'a>, lacks: &Taxonomy) -> Difference<'a> {
    let is_open = |name| lacks.open().binary_search(&name).is_ok();
    let mut is_exact = has.open().is_empty() && lacks.open().is_empty();
    let mut items = Vec::new();
    if has.is_inconsistent() {
        items.extend((!lacks.is_inconsistent() && !is_open(THING)).then_some([0, THING, NOTHING]));
    } else {
        let (own, other) = (has.ontology.ontology(), lacks.ontology);
        let mut counterparts = vec![None; own.core.concepts.len()];
        for name in own.subjects() {
            counterparts[name as usize] = counterpart(&has, name, other);
        }
        let has_keys = has_keys_or_rules(other);
        let causes = RootCauses::of(checked, &has);
        for name in own.subjects() {
            // A new name lies within just what everything does, unless a key or a rule applies to it.
            let known = counterparts[name as usize];
            let there = known.unwrap_or(THING);
            if known.is_none() && has_keys && has.kind(name) == Concept::Individual {
                is_exact = false;
            } else if is_open(there) || lacks.is_unsatisfiable(there) {
                continue;
            } else if has.is_unsatisfiable(name) {
                items.push([u32::from(causes.root(name) != name), name, NOTHING]);
            } else {
                let is_lacking = |&sup: &ConceptId| {
                    counterparts[sup as usize].is_none_or(|sup| !lacks.is_below(there, sup))
                };
                let above = has.superclasses(name).chain(has.same_individuals(name));
                let mut direct = None;
                for sup in above.filter(is_lacking) {
                    let direct = direct.get_or_insert_with(|| has.direct_superclasses(name));
                    let is_under = |&it: &ConceptId| it == sup || has.is_below(sup, it);
                    let is_direct = is_under(&name) || direct.iter().any(is_under);
                    items.push([u32::from(!is_direct), name, sup]);
                }
            }
        }
    }
    Difference {
        is_exact,
        verdict: has.verdict.and(lacks.verdict),
        side: Side::Ontology(has),
        items,
    }
}

fn facts<'a>(
    (has, own): (Facts<'a>, Tables<'a>),
    (lacks, other): (Facts, Tables),
) -> Difference<'a> {
    let constants = |it: Facts<'_>| {
        [&it.document.program().constants[..], &it.questions.constants, &it.evidence.constants]
            .concat()
    };
    let translation = Translation::new(&constants(has), &constants(lacks));
    let (mut items, mut all) = (Vec::new(), Vec::new());
    for table in own.tables() {
        let rows = table.true_facts();
        let there = other.tables().iter().find(|it| {
            (&it.relation.name, it.relation.arity) == (&table.relation.name, table.relation.arity)
        });
        let there = there.map(|it| it.true_facts()).unwrap_or_default();
        let waves: Vec<u32> = table.true_waves().collect();
        let missing = translation.missing(&rows, &there, table.relation.arity);
        items.extend(missing.into_iter().map(|row| [waves[row as usize], table.id, row]));
        all.push(rows);
    }
    let is_exact = own.undefined() == 0 && other.undefined() == 0;
    Difference {
        is_exact,
        verdict: own.verdict.and(other.verdict),
        side: Side::Program(has, all),
        items,
    }
}
