//! Lowers Soufflé's choices and functors to ordinary rules, and functions that are left open.
//!
//! `.decl r(x, y) choice-domain x` makes the rules of `r` conclude `r.candidate`, and adds
//! `r(x, y) :- r.candidate(x, y), r.choice(x, y) = 1`. A certificate lists the values of `r.choice`.
//! Further rules conclude `r.fault` if those values keep two rows with one key, or drop a row
//! whose key is free. `docs/lowering.md` has the rules for each construct.

mod basis;
mod counter;
mod limit;
mod rules;
mod subsumption;

pub(super) use basis::Dependents;

use std::collections::BTreeSet;
use std::ops::Range;

use whycert_certs::AxiomId;
use whycert_certs::datalog::{Choice, Functor, Primitive, Purpose, RelationId, Rule, Term, Value};

use super::assemble::{Assembly, Given, add_origin};
use super::constants::Key;
use super::fault::{Fault, fault, unsupported};
use super::signature::{Kind, Shape, Signature};
use super::strata::Strata;
use super::types::{Named, TypeId};
use crate::counted;

/// The names of the tables of `ord` and `autoinc`.
pub(super) const ORDINAL: &str = "ord";
pub(super) const COUNTER: &str = "autoinc";

/// The first use of a construct: for a relation, or in the whole program.
pub(super) struct Declared {
    /// The relation, or the table.
    pub name: String,
    pub span: Range<usize>,
    pub construct: Construct,
}

#[derive(PartialEq)]
pub(super) enum Construct {
    /// With the columns of each key.
    Domain(Vec<Vec<u32>>),
    Subsumption,
    Ordinal,
    Counter,
    /// With its size.
    Limit(u32),
}

/// A `.functor`. Its types are looked up where it is used.
#[derive(Clone, Debug)]
pub(super) struct FunctorShape {
    pub parameters: Vec<Named>,
    pub result: Named,
    pub is_stateful: bool,
}

impl Signature {
    /// What a functor takes and gives, where it is called with so many arguments.
    pub(super) fn functor(
        &self,
        name: &str,
        count: usize,
    ) -> Result<(Vec<TypeId>, TypeId), String> {
        let shape = self.functors.get(name).ok_or_else(|| format!("`{name}` has no `.functor`"))?;
        if shape.parameters.len() != count {
            return Err(format!("`{name}` takes {}", counted(shape.parameters.len(), "argument")));
        }
        let known = |(at, name): &Named| self.types.known(name, *at).map_err(|it| it.message);
        Ok((shape.parameters.iter().map(known).collect::<Result<_, _>>()?, known(&shape.result)?))
    }
}

/// Where the rules that stand for one construct go.
struct Site<'s> {
    name: &'s str,
    at: usize,
    statement: u32,
    signature: &'s mut Signature,
    strata: &'s mut Strata,
}

impl Assembly<'_> {
    /// Gives each construct a statement, for the rules that it will stand for.
    pub(super) fn number_choices(&mut self, all: &[Declared]) -> Result<Vec<u32>, Fault> {
        let number = |it: &Declared| {
            add_origin(&mut self.origins, 0, it.span.clone())
                .or_else(|why| fault(it.span.start, why))
        };
        all.iter().map(number).collect()
    }

    /// Rewrites the rules and given rows, which are as the program has them.
    pub(super) fn add_choices(
        &mut self,
        (all, statements): (&[Declared], &[u32]),
        strata: &mut Strata,
        signature: &mut Signature,
    ) -> Result<(), Fault> {
        let mut called = BTreeSet::new();
        let literals = self.program.rules.iter().flat_map(|rule| &rule.body);
        literals.for_each(|it| it.each_call(&mut |name| _ = called.insert(name)));
        let called: BTreeSet<String> =
            called.iter().filter_map(|&it| Some(self.constants.key(it)?.text().into())).collect();
        let counter_arity = self.number_counters(strata, called.contains(COUNTER))?;
        let recursive = self.recursive_strata(strata);
        // A limit is on the rules as they are written.
        let mut in_order: Vec<_> = all.iter().zip(statements).collect();
        in_order.sort_by_key(|it| !matches!(it.0.construct, Construct::Limit(_)));
        for (Declared { name, span, construct }, &statement) in in_order {
            let relation = signature.find(name);
            let site = Site { name, at: span.start, statement, signature, strata };
            match (construct, relation) {
                (_, Some(_)) if all.iter().filter(|it| it.name == *name).count() > 1 => {
                    return unsupported(
                        site.at,
                        "more than one of `choice-domain`, subsumption and `.limitsize` on a relation",
                    );
                }
                (&Construct::Limit(size), Some(relation)) => {
                    self.add_limit(site, relation, size)?
                }
                (Construct::Domain(keys), Some(relation)) => {
                    self.add_domain(site, relation, keys)?
                }
                (Construct::Subsumption, Some(relation)) => {
                    let is_recursive = recursive.contains(&site.strata.of(relation));
                    self.add_subsumption(site, relation, is_recursive)?;
                }
                (Construct::Ordinal, _) if called.contains(ORDINAL) => {
                    self.add_numbering(site, 1, Purpose::Ordinal)?;
                }
                (Construct::Counter, _) if called.contains(COUNTER) => {
                    self.add_numbering(site, counter_arity, Purpose::Counter)?;
                }
                (Construct::Limit(_), None) if !site.signature.is_absent(name) => {
                    site.signature.known(name, site.at)?;
                }
                // No output needs it, and it has been left out.
                _ => {}
            }
        }
        called.iter().try_for_each(|name| self.add_functor(name, signature))
    }

    fn add_domain(
        &mut self,
        mut site: Site,
        relation: RelationId,
        keys: &[Vec<u32>],
    ) -> Result<(), Fault> {
        let arity = site.signature.shape(relation).arity;
        let candidate = self.add_copy(&mut site, relation, "candidate")?;
        for rule in self.program.rules.iter_mut().filter(|it| it.head.relation == relation) {
            rule.head.relation = candidate;
        }
        // As in Soufflé, the rows of a file are all kept, and the facts of the text are candidates.
        let first_row = self.files.first().map_or(u32::MAX, |it| it.0);
        let own = &mut self.given[relation];
        let facts = own.statements.partition_point(|&it| it < first_row);
        let (cells, statements) = (own.cells.drain(..facts * arity), own.statements.drain(..facts));
        let facts =
            Given { cells: cells.collect(), statements: statements.collect(), ..Given::default() };
        self.given[candidate] = facts;

        let purpose = Purpose::Domain { relation, candidate, keys: keys.to_vec() };
        let choice = self.add_choice(&mut site, ".choice", arity, purpose)?;
        let mut added = vec![rules::gate(relation, candidate, &choice, arity)];
        added.extend(rules::domain_faults(&choice, relation, keys, arity));
        let text = rules::gate_text(site.name, site.name, arity);
        self.add_axiom(site.statement, added, text);
        Ok(())
    }

    /// A function of so many arguments that never gives one number twice.
    fn add_numbering(
        &mut self,
        mut site: Site,
        arity: usize,
        purpose: Purpose,
    ) -> Result<(), Fault> {
        let choice = self.add_choice(&mut site, "", arity, purpose)?;
        let text = format!("{} gives no number twice.", site.name);
        self.add_axiom(site.statement, rules::numbering_faults(&choice, arity), text);
        Ok(())
    }

    /// Does nothing if the name is not that of a functor.
    fn add_functor(&mut self, name: &str, signature: &mut Signature) -> Result<(), Fault> {
        let Some(shape) = signature.functors.get(name) else { return Ok(()) };
        let (at, arity) = (shape.result.0, shape.parameters.len());
        let (takes, gives) = signature.functor(name, arity).or_else(|why| fault(at, why))?;
        let primitive = |id| primitive(signature.types.get(id).kind);
        let functor = Functor {
            name: name[1..].into(),
            parameters: takes.into_iter().map(primitive).collect(),
            result: primitive(gives),
            is_stateful: shape.is_stateful,
        };
        let (name, table) = self.add_table(name, arity, at, signature)?;
        let purpose = Purpose::Functor(functor);
        self.program.choices.push(Choice { name, table, fault: None, purpose });
        Ok(())
    }

    /// Adds the table `NAME` with this ending, and the relation `NAME.fault`.
    fn add_choice(
        &mut self,
        site: &mut Site,
        ending: &str,
        arity: usize,
        purpose: Purpose,
    ) -> Result<Choice, Fault> {
        let Site { name, at, .. } = *site;
        let fault = self.add_auxiliary(&format!("{name}.fault"), 0, at, site.signature)?;
        let (name, table) =
            self.add_table(&format!("{name}{ending}"), arity, at, site.signature)?;
        let choice = Choice { name, table, fault: Some(fault), purpose };
        self.program.choices.push(choice.clone());
        Ok(choice)
    }

    /// The table of a function of so many arguments, and its name as a value.
    fn add_table(
        &mut self,
        name: &str,
        arity: usize,
        at: usize,
        signature: &mut Signature,
    ) -> Result<(Value, RelationId), Fault> {
        let value = self.constants.value(Key::String(name)).or_else(|why| fault(at, why))?;
        Ok((value, self.add_auxiliary(name, arity + 1, at, signature)?))
    }

    /// Adds `NAME.ending`, with the columns of the relation.
    fn add_copy(
        &mut self,
        site: &mut Site,
        relation: RelationId,
        ending: &str,
    ) -> Result<RelationId, Fault> {
        let (name, shape) =
            (format!("{}.{ending}", site.name), site.signature.shape(relation).clone());
        let copy = self.add_auxiliary(&name, shape.arity, site.at, site.signature)?;
        site.signature.shapes[copy] = Shape { name, is_auxiliary: true, ..shape };
        site.strata.join(copy, relation);
        Ok(copy)
    }

    fn add_auxiliary(
        &mut self,
        name: &str,
        arity: usize,
        at: usize,
        signature: &mut Signature,
    ) -> Result<RelationId, Fault> {
        if signature.find(name).is_some() {
            return fault(
                at,
                format!("this needs the name `{name}`, which a relation has; rename it"),
            );
        }
        let relation = signature.mention(name, arity, at)?;
        signature.shapes[relation].is_auxiliary = true;
        self.given.push(Given::default());
        Ok(relation)
    }

    fn add_axiom(&mut self, statement: u32, rules: Vec<Rule>, text: String) {
        for rule in rules {
            self.names.push(
                (1..=rule.variables + rule.locals).map(|it| format!("x{it}").into()).collect(),
            );
            self.program.rules.push(Rule { clause: AxiomId(self.program.clauses), ..rule });
        }
        self.program.clauses += 1;
        self.statements.push(statement);
        self.instantiated.insert(statement, text);
    }

    /// Whether the term names this table.
    fn names_table(&self, term: Term, name: &str) -> bool {
        matches!(term, Term::Value(it) if self.constants.find(Key::String(name)) == Some(it))
    }
}

fn primitive(kind: Kind) -> Primitive {
    match kind {
        Kind::Number => Primitive::Number,
        Kind::Unsigned => Primitive::Unsigned,
        Kind::Float => Primitive::Float,
        Kind::Record => Primitive::Record,
        Kind::Symbol | Kind::Name | Kind::Literal => Primitive::Symbol,
    }
}
