//! OBO files, by the mapping to OWL of "OBO Flat File Format 1.4 Syntax and Semantics".

mod clause;
mod damage;
mod header;
mod owl_axioms;

use std::collections::BTreeSet;

use hashbrown::HashMap;

use super::input::Input;
use crate::Error;
use crate::owl::vocabulary::LABEL;
use crate::owl::{Builder, Op, Source, TermId, Terms, functional};
use clause::{Clause, clauses};
pub use header::{HEADER_TAGS, Header};

/// The classes that the `intersection_of` or `union_of` lines of one term combine.
struct Definition {
    class: TermId,
    op: Op,
    operands: Vec<TermId>,
    /// What the `gci_` qualifiers of its lines say. The class itself stands for a misspelt qualifier.
    contexts: Vec<TermId>,
    source: Source,
}

impl Definition {
    /// One with a single operand is invalid, and one with a context does not define the class
    /// itself. Both are left out.
    fn axiom(&self, terms: &mut Terms) -> Result<TermId, String> {
        let Definition { class, op, operands, contexts, .. } = self;
        if contexts.is_empty() && operands.iter().any(|&it| it != operands[0]) {
            let combined = terms.make(*op, operands)?;
            return terms.make(Op::EquivalentClasses, &[*class, combined]);
        }
        let write = |&term: &TermId| functional::write(terms, term);
        let contexts = contexts.iter().map(|it| format!("{{gci {}}}", write(it)));
        let parts: BTreeSet<_> = operands.iter().map(write).chain(contexts).collect();
        let tag = if *op == Op::ObjectUnionOf { "union_of" } else { "intersection_of" };
        let text = format!("{} {tag}: {}", write(class), Vec::from_iter(parts).join(" "));
        Ok(terms.leaf(Op::Unmapped, &text))
    }
}

struct Reader<'a> {
    input: &'a Input<'a>,
    header: &'a Header,
    builder: &'a mut Builder,
    /// A term can have several stanzas, so its definition is complete only at the end of the file.
    definitions: Vec<Definition>,
    defined: HashMap<(TermId, Op), usize>,
}

/// Reads the axioms, names and labels of an OBO file.
pub fn read(input: &Input, header: &Header, builder: &mut Builder) -> Result<(), Error> {
    damage::check_end(input)?;
    let mut reader =
        Reader { input, header, builder, definitions: Vec::new(), defined: HashMap::new() };
    let mut stanza = Vec::new();
    for clause in clauses(input.text, 0) {
        if clause.stanza().is_some() {
            reader.stanza(&stanza)?;
            stanza.clear();
        }
        stanza.push(clause);
    }
    reader.stanza(&stanza)?;
    for definition in reader.definitions {
        let (axiom, source) = (definition.axiom(&mut builder.terms), definition.source);
        builder.axiom(axiom.map_err(|cause| input.error(source.span.start, cause))?, source);
    }
    Ok(())
}

impl Reader<'_> {
    fn stanza(&mut self, stanza: &[Clause]) -> Result<(), Error> {
        let input = self.input;
        let at = |clause: &Clause, cause: String| input.error(clause.span.start, cause);
        let Some((kind, head)) = stanza.first().and_then(|it| Some((it.stanza()?, it))) else {
            owl_axioms::read(input, stanza, self.builder)?;
            return stanza.iter().try_for_each(|it| self.header_clause(it).map_err(|e| at(it, e)));
        };
        stanza[1..].iter().try_for_each(|it| damage::check_in_stanza(it).map_err(|e| at(it, e)))?;
        let mut ids = stanza.iter().filter(|it| it.tag == "id");
        let id = ids.next().ok_or_else(|| at(head, "this stanza has no id".into()))?;
        if let Some(second) = ids.next() {
            return Err(at(
                second,
                "this is a second id; is a line such as [Term] missing?".into(),
            ));
        }
        let [word] = exactly(id).map_err(|cause| at(id, cause))?;
        let iri = self.header.iri(word);
        let op = match kind {
            "Term" => Op::Class,
            "Instance" => Op::NamedIndividual,
            "Typedef" if self.header.relations.contains(&iri) => Op::ObjectProperty,
            "Typedef" => return Ok(()),
            _ => {
                let text = format!("[{kind}] <{iri}>");
                self.builder.left_out(
                    Op::Unmapped,
                    &text,
                    input.source(head.span.start..head.span.start),
                );
                return Ok(());
            }
        };
        let entity = self.entity(op, word).map_err(|cause| at(id, cause))?;
        self.builder.declare(entity);
        for clause in &stanza[1..] {
            match (clause.tag, op) {
                ("name", _) => {
                    self.builder.label(LABEL, &iri, &clause.text(), "");
                    Ok(())
                }
                // An id that was merged into this one remains as an obsolete entity.
                ("alt_id", Op::Class | Op::ObjectProperty) => {
                    if let Some(Ok(merged)) = clause.words().next().map(|id| self.entity(op, id)) {
                        self.builder.declare(merged);
                        let old = self.builder.terms.text(merged).to_owned();
                        self.builder.metadata.alt_ids.insert(old, word.into());
                    }
                    Ok(())
                }
                (_, Op::Class) => self.term_clause(entity, clause),
                (_, Op::ObjectProperty) => self.typedef_clause(entity, clause),
                _ => self.instance_clause(entity, clause),
            }
            .map_err(|cause| at(clause, cause))?;
        }
        Ok(())
    }

    fn header_clause(&mut self, clause: &Clause) -> Result<(), String> {
        let source = self.input.source(clause.span.clone());
        if clause.tag.starts_with("treat-xrefs-as-") {
            // The specification expands these macros and the tools that make releases do not.
            let text = [clause.tag].into_iter().chain(clause.words()).collect::<Vec<_>>().join(" ");
            self.builder.left_out(Op::Unmapped, &text, source);
        }
        Ok(())
    }

    fn term_clause(&mut self, class: TermId, clause: &Clause) -> Result<(), String> {
        let (op, other) = match clause.tag {
            "relationship" if self.annotates(clause) => return self.annotation(class, clause),
            "is_a" | "equivalent_to" | "disjoint_from" | "relationship"
                if damage::has_misspelt_qualifier(clause) =>
            {
                return self.leave_out(class, clause);
            }
            "is_a" => (Op::SubClassOf, self.only(Op::Class, clause)?),
            "equivalent_to" => (Op::EquivalentClasses, self.only(Op::Class, clause)?),
            "disjoint_from" => (Op::DisjointClasses, self.only(Op::Class, clause)?),
            "relationship" => {
                (Op::SubClassOf, self.restriction(exactly(clause)?, &qualifiers(clause)?)?)
            }
            "intersection_of" => return self.define(class, Op::ObjectIntersectionOf, clause),
            "union_of" => return self.define(class, Op::ObjectUnionOf, clause),
            _ => return self.other_clause(class, clause),
        };
        let subject = match self.context(clause)? {
            Some(context) => {
                self.builder.terms.make(Op::ObjectIntersectionOf, &[class, context])?
            }
            None => class,
        };
        self.axiom(op, &[subject, other], clause)
    }

    /// The restriction by which `gci_relation` and `gci_filler` narrow the subject of a clause.
    fn context(&mut self, clause: &Clause) -> Result<Option<TermId>, String> {
        let qualifiers = qualifiers(clause)?;
        match ["gci_relation", "gci_filler"].map(|key| get(&qualifiers, key)) {
            [None, None] => Ok(None),
            [Some(relation), Some(filler)] => self.restriction([relation, filler], &[]).map(Some),
            _ => Err("gci_relation and gci_filler go together".into()),
        }
    }

    fn define(&mut self, class: TermId, op: Op, clause: &Clause) -> Result<(), String> {
        let operand = match clause.words().count() {
            1 => self.only(Op::Class, clause)?,
            _ => self.restriction(exactly(clause)?, &qualifiers(clause)?)?,
        };
        let context = match damage::has_misspelt_qualifier(clause) {
            true => Some(class),
            false => self.context(clause)?,
        };
        let position = *self.defined.entry((class, op)).or_insert_with(|| {
            let source = self.input.source(clause.span.start..clause.span.start);
            let (operands, contexts) = (Vec::new(), Vec::new());
            self.definitions.push(Definition { class, op, operands, contexts, source });
            self.definitions.len() - 1
        });
        let Definition { operands, contexts, source: Source { span, .. }, .. } =
            &mut self.definitions[position];
        operands.push(operand);
        contexts.extend(context);
        // Only adjacent lines can be cut out as one.
        span.end = if span.end == clause.span.start { clause.span.end } else { span.start };
        Ok(())
    }

    fn restriction(
        &mut self,
        ids: [&str; 2],
        qualifiers: &[(&str, &str)],
    ) -> Result<TermId, String> {
        if matches!(ids[0], "is_a" | "disjoint_from" | "equivalent_to")
            && !self.header.relations.contains(&self.header.iri(ids[0]))
        {
            return Err(format!("{} is a tag of its own, and no relation", ids[0]));
        }
        let role = self.entity(Op::ObjectProperty, ids[0])?;
        let class = self.entity(Op::Class, ids[1])?;
        let terms = &mut self.builder.terms;
        let (all_only, all_some) = (flag(qualifiers, "all_only")?, flag(qualifiers, "all_some")?);
        let [exact, least, most] = ["cardinality", "minCardinality", "maxCardinality"]
            .map(|key| get(qualifiers, key).and_then(|it| it.parse::<u64>().ok()));
        // The OWL API keeps this one, and drops the other bounds.
        let only = exact.or(most.filter(|&it| it == 0));
        if only.is_some_and(|it| !(least.unwrap_or(0)..=most.unwrap_or(it)).contains(&it)) {
            return Err("these cardinalities contradict each other; keep one".into());
        }
        if only == Some(0) {
            let complement = terms.make(Op::ObjectComplementOf, &[class])?;
            return terms.make(Op::ObjectAllValuesFrom, &[role, complement]);
        }
        let mut parts = Vec::new();
        for (key, op) in [
            ("cardinality", Op::ObjectExactCardinality),
            ("minCardinality", Op::ObjectMinCardinality),
            ("maxCardinality", Op::ObjectMaxCardinality),
        ] {
            if let Some(digits) = get(qualifiers, key) {
                let number = terms.number(digits)?;
                parts.push(terms.make(op, &[number, role, class])?);
            }
        }
        if parts.is_empty() && all_only {
            parts.push(terms.make(Op::ObjectAllValuesFrom, &[role, class])?);
            if all_some {
                parts.push(terms.make(Op::ObjectSomeValuesFrom, &[role, class])?);
            }
        }
        match parts[..] {
            [] if self.header.class_level.contains(terms.text(role)) => {
                let individual = terms.leaf(Op::NamedIndividual, &self.header.iri(ids[1]));
                terms.make(Op::ObjectHasValue, &[role, individual])
            }
            [] => terms.make(Op::ObjectSomeValuesFrom, &[role, class]),
            [only] => Ok(only),
            _ => terms.make(Op::ObjectIntersectionOf, &parts),
        }
    }

    fn typedef_clause(&mut self, role: TermId, clause: &Clause) -> Result<(), String> {
        let op = match clause.tag {
            "is_a" | "intersection_of" | "union_of" => Op::SubObjectPropertyOf,
            "equivalent_to" => Op::EquivalentObjectProperties,
            "disjoint_from" => Op::DisjointObjectProperties,
            "inverse_of" => Op::InverseObjectProperties,
            "domain" => Op::ObjectPropertyDomain,
            "range" => Op::ObjectPropertyRange,
            "is_transitive" => Op::TransitiveObjectProperty,
            "is_reflexive" => Op::ReflexiveObjectProperty,
            "is_symmetric" => Op::SymmetricObjectProperty,
            "is_asymmetric" => Op::AsymmetricObjectProperty,
            "is_functional" => Op::FunctionalObjectProperty,
            "is_inverse_functional" => Op::InverseFunctionalObjectProperty,
            "transitive_over" | "holds_over_chain" | "equivalent_to_chain" => {
                qualifiers(clause)?;
                let mut links = Vec::from_iter((clause.tag == "transitive_over").then_some(role));
                for id in clause.words() {
                    links.push(self.entity(Op::ObjectProperty, id)?);
                }
                if links.len() < 2 {
                    return Err(format!("{} names too few relations", clause.tag));
                }
                let chain = self.builder.terms.make(Op::ObjectPropertyChain, &links)?;
                return self.axiom(Op::SubObjectPropertyOf, &[chain, role], clause);
            }
            "is_class_level" | "is_metadata_tag" => return truth(clause).map(drop),
            "relationship" if self.annotates(clause) => return self.annotation(role, clause),
            _ => return self.other_clause(role, clause),
        };
        let Some(entity) = op.wants(1).and_then(|it| it.entity()) else {
            return if truth(clause)? { self.axiom(op, &[role], clause) } else { Ok(()) };
        };
        let other = self.only(entity, clause)?;
        // OWL can say only one direction of an intersection or a union of relations.
        if matches!(clause.tag, "intersection_of" | "union_of") {
            self.leave_out(role, clause)?;
        }
        self.axiom(
            op,
            &if clause.tag == "union_of" { [other, role] } else { [role, other] },
            clause,
        )
    }

    fn instance_clause(&mut self, individual: TermId, clause: &Clause) -> Result<(), String> {
        let relation = |id| self.header.relations.contains(&self.header.iri(id));
        match clause.tag {
            "instance_of" => {
                let class = self.only(Op::Class, clause)?;
                self.axiom(Op::ClassAssertion, &[class, individual], clause)
            }
            "relationship" if self.annotates(clause) => self.annotation(individual, clause),
            "property_value" if !clause.words().next().is_some_and(relation) => Ok(()),
            "relationship" | "property_value" => match exactly(clause) {
                Ok([_, target]) if !target.starts_with('"') && clause.tag == "property_value" => {
                    Err("this is an assertion in OBO 1.2 and an annotation in OBO 1.4; write \
                         relationship: for the one, or give the relation is_metadata_tag: true"
                        .into())
                }
                Ok([relation, target]) if !target.starts_with('"') => {
                    let role = self.entity(Op::ObjectProperty, relation)?;
                    let target = self.entity(Op::NamedIndividual, target)?;
                    self.axiom(Op::ObjectPropertyAssertion, &[role, individual, target], clause)
                }
                _ => self.leave_out(individual, clause),
            },
            _ => self.other_clause(individual, clause),
        }
    }

    /// Any other tag is an annotation, unless it is a logical one, misplaced or misspelt.
    fn other_clause(&mut self, subject: TermId, clause: &Clause) -> Result<(), String> {
        let is_logical = match clause.tag {
            "xref" | "id" => false,
            // The OWL API makes an assertion of it, and OBO 1.4 an annotation.
            "property_value" => {
                let mut words = clause.words();
                words.next().is_some_and(|it| self.header.relations.contains(&self.header.iri(it)))
                    && words.next().is_some_and(|it| !it.starts_with('"'))
            }
            _ => damage::seems_logical(clause),
        };
        if is_logical { self.leave_out(subject, clause) } else { Ok(()) }
    }

    /// To the OWL API a `relationship` is logical unless its own file says that it is not.
    fn annotation(&mut self, subject: TermId, clause: &Clause) -> Result<(), String> {
        let is_own = |id| self.header.metadata_tags.contains(&self.header.iri(id));
        if clause.words().next().is_some_and(is_own) {
            Ok(())
        } else {
            self.leave_out(subject, clause)
        }
    }

    /// Whether a `relationship` is by an annotation property.
    fn annotates(&self, clause: &Clause) -> bool {
        let annotations = &self.builder.annotation_properties;
        !annotations.is_empty()
            && clause.words().next().map(|id| self.header.iri(id)).is_some_and(|iri| {
                annotations.contains(&iri) && !self.header.relations.contains(&iri)
            })
    }

    fn entity(&mut self, op: Op, id: &str) -> Result<TermId, String> {
        if !id.is_ascii() && id.contains(char::REPLACEMENT_CHARACTER) {
            return Err("this id is not UTF-8; save the file as UTF-8".into());
        }
        if op == Op::ObjectProperty && self.header.is_contested(id) {
            return Err(format!(
                "other files define {id:?} in different ways; add a [Typedef] for it here"
            ));
        }
        Ok(self.builder.terms.leaf(op, &self.header.iri(id)))
    }

    /// The entity that is the whole value of a clause.
    fn only(&mut self, op: Op, clause: &Clause) -> Result<TermId, String> {
        exactly(clause).and_then(|[id]| self.entity(op, id))
    }

    fn axiom(&mut self, op: Op, args: &[TermId], clause: &Clause) -> Result<(), String> {
        let axiom = self.builder.terms.make(op, args)?;
        self.builder.axiom(axiom, self.input.source(clause.span.clone()));
        Ok(())
    }

    fn leave_out(&mut self, subject: TermId, clause: &Clause) -> Result<(), String> {
        let value = clause.words().collect::<Vec<_>>().join(" ");
        let text = format!("<{}> {}: {value}", self.builder.terms.text(subject), clause.tag);
        self.builder.left_out(Op::Unmapped, &text, self.input.source(clause.span.clone()));
        Ok(())
    }
}

fn exactly<'a, const N: usize>(clause: &Clause<'a>) -> Result<[&'a str; N], String> {
    qualifiers(clause)?;
    let mut words = clause.words();
    let first: [&str; N] = std::array::from_fn(|_| words.next().unwrap_or(""));
    if first.contains(&"") || words.next().is_some() {
        let wanted = if N == 1 { "one value" } else { "a relation and an id" };
        return Err(format!("{} takes {wanted}, and a comment starts with !", clause.tag));
    }
    Ok(first)
}

fn truth(clause: &Clause) -> Result<bool, String> {
    let [word] = exactly(clause)?;
    word.parse().map_err(|_| format!("{} is true or false", clause.tag))
}

/// Malformed qualifiers are passed over unless they might change what the clause means.
fn qualifiers<'a>(clause: &Clause<'a>) -> Result<Vec<(&'a str, &'a str)>, String> {
    let harmless = || {
        let text = clause.value.to_lowercase();
        let is_logical = ["ardinality", "all_only", "gci_"].iter().any(|it| text.contains(it));
        (!is_logical).then(|| (Vec::new(), clause.value.split_once('}').map_or("", |it| it.1)))
    };
    match clause.qualifiers().or_else(harmless) {
        Some((pairs, rest)) if matches!(rest.trim_ascii().as_bytes(), [] | [b'!', ..]) => Ok(pairs),
        _ => Err(
            r#"qualifiers are written {key="value", key="value"}, and only a comment follows them"#
                .into(),
        ),
    }
}

fn flag(qualifiers: &[(&str, &str)], key: &str) -> Result<bool, String> {
    let parse = |value: &str| value.to_ascii_lowercase().parse();
    get(qualifiers, key).map_or(Ok(false), parse).map_err(|_| format!("{key} is true or false"))
}

fn get<'a>(qualifiers: &[(&str, &'a str)], key: &str) -> Option<&'a str> {
    qualifiers.iter().find(|it| it.0 == key).map(|it| it.1)
}
