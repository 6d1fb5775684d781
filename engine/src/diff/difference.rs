//! What one verified classification or model holds, and another does not.

use std::borrow::Cow;

use whycert_certs::Text;
use whycert_certs::datalog::{Constant, Relation, RelationId, Rows, Value};
use whycert_certs::el::{Concept, ConceptId, NOTHING, THING};
use whycert_verdict::{Checked, RootCauses, Tables, Verdict};

use super::edges::has_keys_or_rules;
use super::edits::Translation;
use crate::edges::counterpart;
use crate::view::{Facts, RelationChanges, Taxonomy};

/// A subsumption between names or a fact, in the ids of the theory that entails it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entailment<'a> {
    /// The first class or individual lies within the second.
    Subsumption(ConceptId, ConceptId),
    /// A row of a relation.
    Fact(RelationId, &'a [Value]),
}

/// The entailments that one theory has over another: those of output relations first, and then
/// the direct ones.
pub struct Difference<'a> {
    /// Whether this is all, as far as the supported axioms go. It is not if a name may have
    /// further superclasses, or a fact is undefined.
    pub is_exact: bool,
    /// The kernel's verdict on both sides.
    pub verdict: Verdict,
    side: Side<'a>,
    /// A rank, which is 0 for what is direct; then two concepts, or a relation and a row's position.
    items: Vec<[u32; 3]>,
    /// The relations that a program asks for, ascending.
    outputs: Vec<RelationId>,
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
        let Difference { items, outputs, .. } = &mut difference;
        items.sort_unstable_by_key(|&it| (outputs.binary_search(&RelationId(it[1])).is_err(), it));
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
                Side::Ontology(_) => Entailment::Subsumption(first.into(), second.into()),
                Side::Program(facts, rows) => {
                    let relation = RelationId(first);
                    let arity = facts.document.program().relations[relation].arity;
                    Entailment::Fact(relation, rows[relation].row(second, arity as usize))
                }
            };
            (entailment, rank == 0)
        })
    }

    /// Whether it is a fact of a relation that the program asks for.
    pub fn is_output(&self, entailment: Entailment) -> bool {
        matches!(entailment, Entailment::Fact(it, _) if self.outputs.binary_search(&it).is_ok())
    }

    /// How many of the facts each relation has, the outputs first.
    pub fn relations(&self) -> Vec<RelationChanges> {
        let Side::Program(facts, rows) = &self.side else { return Vec::new() };
        let mut counts = vec![0; rows.len()];
        self.items.iter().for_each(|it| counts[it[1] as usize] += 1);
        let changed = RelationId::all().zip(counts).filter(|it| it.1 > 0);
        let mut all = Vec::from_iter(changed.map(|(id, count)| RelationChanges {
            name: facts.printer.relation(id),
            output: self.outputs.binary_search(&id).is_ok(),
            count,
        }));
        all.sort_by_key(|it| !it.output);
        all
    }

    /// The program's relation with the name and the arity of one in another.
    pub fn counterpart(&self, other: &Relation) -> Option<RelationId> {
        let Side::Program(Facts { document, .. }, _) = &self.side else { return None };
        let own = document.relation(&other.name)?;
        (document.program().relations[own].arity == other.arity).then_some(own)
    }

    /// Whether the program's model has the fact, changed or not.
    pub fn is_true(&self, relation: RelationId, row: &[Value]) -> bool {
        matches!(&self.side, Side::Program(_, it) if it[relation].position(row).is_some())
    }

    /// From the values of another certificate to those of the program's model.
    pub fn translation_from(&self, other: Facts) -> Translation {
        let own = if let Side::Program(it, _) = self.side { constants(it) } else { Vec::new() };
        Translation::new(&constants(other), &own)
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
        let is_new = !lacks.is_inconsistent() && !is_open(THING);
        items.extend(is_new.then_some([0, THING.0, NOTHING.0]));
    } else {
        let (own, other) = (has.ontology.ontology(), lacks.ontology);
        let mut counterparts = vec![None; own.core.concepts.len()];
        for name in own.subjects() {
            counterparts[name] = counterpart(&has, name, other);
        }
        let has_keys = has_keys_or_rules(other);
        let causes = RootCauses::of(checked, &has);
        for name in own.subjects() {
            // A new name lies within just what everything does, unless a key or a rule applies to it.
            let known = counterparts[name];
            let there = known.unwrap_or(THING);
            if known.is_none() && has_keys && has.kind(name) == Concept::Individual {
                is_exact = false;
            } else if is_open(there) || lacks.is_unsatisfiable(there) {
                continue;
            } else if has.is_unsatisfiable(name) {
                items.push([u32::from(causes.root(name) != name), name.0, NOTHING.0]);
            } else {
                let is_lacking = |&sup: &ConceptId| {
                    counterparts[sup].is_none_or(|sup| !lacks.is_below(there, sup))
                };
                let above = has.superclasses(name).chain(has.same_individuals(name));
                let mut direct = None;
                for sup in above.filter(is_lacking) {
                    let direct = direct.get_or_insert_with(|| has.direct_superclasses(name));
                    let is_under = |&it: &ConceptId| it == sup || has.is_below(sup, it);
                    let is_direct = is_under(&name) || direct.iter().any(is_under);
                    items.push([u32::from(!is_direct), name.0, sup.0]);
                }
            }
        }
    }
    Difference {
        is_exact,
        verdict: has.verdict.and(lacks.verdict),
        side: Side::Ontology(has),
        items,
        outputs: Vec::new(),
    }
}

fn constants(it: Facts) -> Vec<Constant> {
    [&it.document.program().constants[..], &it.questions.constants, &it.evidence.constants].concat()
}

fn facts<'a>(
    (has, own): (Facts<'a>, Tables<'a>),
    (lacks, other): (Facts, Tables),
) -> Difference<'a> {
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
        items.extend(missing.into_iter().map(|row| [waves[row as usize], table.id.0, row]));
        all.push(rows);
    }
    let is_exact = own.undefined() == 0 && other.undefined() == 0;
    let asked = has.document.outputs().iter().filter(|it| it.is_asked_for).map(|it| it.relation);
    let mut outputs = [asked.collect(), has.document.results()].concat();
    outputs.sort_unstable();
    Difference {
        is_exact,
        verdict: own.verdict.and(other.verdict),
        side: Side::Program(has, all),
        items,
        outputs,
    }
}
