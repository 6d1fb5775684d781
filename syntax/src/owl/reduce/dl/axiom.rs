//! Axioms as parts.

use hashbrown::{HashMap, HashSet};
use whycert_certs::AxiomId;
use whycert_certs::dl::{Concept, Expression, Literal, Part, Role, Sort, Term};

use super::{LITERAL, Reduced, Reducer, THING};
use crate::owl::canonical::canonicalise;
use crate::owl::functional::read_rule;
use crate::owl::metadata::Metadata;
use crate::owl::reduce::statement::Statement;
use crate::owl::vocabulary::{TOP_OBJECT_PROPERTY, is_built_in};
use crate::owl::{Kind, Op, TermId};

/// The most variables of a rule, or properties of a key.
const MAX_VARIABLES: usize = 64;

/// What an axiom says.
pub(super) enum Said {
    /// Statements that say all of it.
    Statements(Vec<Statement>),
    /// That no pair is joined by two of these properties, each inverted if so marked.
    DisjointRoles(Vec<(TermId, bool)>),
    /// A body and a head of assertions, in which anonymous individuals are variables.
    Rule(Vec<TermId>, Vec<TermId>),
    Unsupported,
}

impl Reducer {
    pub(super) fn reduce_axioms(
        &mut self,
        axioms: &[TermId],
        metadata: &Metadata,
        goals: &[TermId],
    ) {
        let said: Vec<Said> = axioms.iter().map(|&axiom| self.said(axiom)).collect();
        let atoms = said.iter().flat_map(|it| match it {
            Said::Rule(body, head) => [&body[..], head].concat(),
            _ => Vec::new(),
        });
        let metadata =
            metadata.among(&self.tables.terms, axioms, atoms.chain(goals.iter().copied()));
        self.find_composite(&said);
        self.divide_values();
        let definitions = self.proper_definitions(axioms);
        for ((id, axiom), said) in AxiomId::all().zip(axioms).zip(said) {
            let whole = match said {
                Said::Statements(statements) => {
                    let each = statements.into_iter().map(|it| self.assert(it, id) == Some(true));
                    each.filter(|whole| !whole).count() == 0
                }
                Said::DisjointRoles(members) => self.roles_of(&members).is_some_and(|roles| {
                    self.add(Part::DisjointRoles(roles), Some(id));
                    members.iter().all(|it| self.is_simple(it.0))
                }),
                Said::Rule(body, head) => self.rule(&body, &head, id) == Some(true),
                Said::Unsupported => false,
            };
            let is_definition = self.terms().op(*axiom) == Op::DatatypeDefinition;
            let whole = whole || metadata.contains(axiom);
            if !whole || (is_definition && !definitions.contains(axiom)) {
                self.ontology.partial.push(id);
            }
        }
    }

    pub(super) fn said(&mut self, axiom: TermId) -> Said {
        let args = self.terms().args(axiom).to_vec();
        let mut statements = Vec::new();
        match self.terms().op(axiom) {
            Op::AsymmetricObjectProperty => {
                Said::DisjointRoles(vec![(args[0], false), (args[0], true)])
            }
            Op::DisjointObjectProperties | Op::DisjointDataProperties => {
                Said::DisjointRoles(args.iter().map(|&role| (role, false)).collect())
            }
            Op::DLSafeRule => {
                let Some((terms, atoms, body)) = read_rule(self.tables.terms.text(axiom)) else {
                    return Said::Unsupported;
                };
                let (terms, atoms) = canonicalise(terms, &atoms);
                let mut atoms =
                    Vec::from_iter(atoms.iter().map(|&it| self.terms().copy(&terms, it)));
                // A name that only rules have is in no classification. The others come before all rules.
                let (terms, mut is_known) = (&self.tables.terms, true);
                for &atom in &atoms {
                    terms.for_each_leaf(atom, &mut |leaf| {
                        let op = terms.op(leaf);
                        is_known &=
                            leaf < axiom || !op.is_entity() || is_built_in(op, terms.text(leaf));
                    });
                }
                if !is_known {
                    return Said::Unsupported;
                }
                let head = atoms.split_off(body);
                Said::Rule(atoms, head)
            }
            _ if self.tables.statements(axiom, &mut statements) => Said::Statements(statements),
            _ => Said::Unsupported,
        }
    }

    pub(super) fn roles_of(&mut self, members: &[(TermId, bool)]) -> Option<Vec<Role>> {
        let role =
            |&(term, inverted)| self.role(term).map(|it| if inverted { it.inverse() } else { it });
        members.iter().map(role).collect()
    }

    fn find_composite(&mut self, said: &[Said]) {
        let mut waiting = vec![self.terms().leaf(Op::ObjectProperty, TOP_OBJECT_PROPERTY)];
        let mut above: HashMap<TermId, Vec<TermId>> = HashMap::new();
        for said in said {
            let Said::Statements(statements) = said else { continue };
            for statement in statements {
                let &Statement::SubRole(sub, sup) = statement else { continue };
                let [sub, sup] = [sub, sup].map(|role| self.tables.without_inverse(role));
                match self.terms().op(sub) {
                    Op::ObjectPropertyChain => waiting.push(sup),
                    _ => above.entry(sub).or_default().push(sup),
                }
            }
        }
        while let Some(role) = waiting.pop() {
            self.composite.insert(role);
            waiting.extend(above.remove(&role).unwrap_or_default());
        }
    }

    /// The definitions that are the only one of their datatype, and rest on no cycle. Any other
    /// speaks of values that no model lists.
    fn proper_definitions(&self, axioms: &[TermId]) -> HashSet<TermId> {
        let terms = &self.tables.terms;
        let mut waiting: HashMap<TermId, Vec<TermId>> = HashMap::new();
        for &axiom in axioms.iter().filter(|&&it| terms.op(it) == Op::DatatypeDefinition) {
            waiting.entry(terms.args(axiom)[0]).or_default().push(axiom);
        }
        let mut proper = HashSet::new();
        loop {
            let is_ready = |definitions: &&Vec<TermId>| {
                let mut is_ready = definitions.len() == 1;
                let range = terms.args(definitions[0])[1];
                terms.for_each_leaf(range, &mut |leaf| is_ready &= !waiting.contains_key(&leaf));
                is_ready
            };
            let ready = Vec::from_iter(waiting.values().filter(is_ready).map(|it| it[0]));
            if ready.is_empty() {
                return proper;
            }
            ready.iter().for_each(|&axiom| _ = waiting.remove(&terms.args(axiom)[0]));
            proper.extend(ready);
        }
    }

    /// Adds the statement's parts, and tells whether a model can show them to be true.
    fn assert(&mut self, statement: Statement, axiom: AxiomId) -> Option<bool> {
        let (sort, sub, sup) = match statement {
            Statement::Sub(sub, sup) => {
                let sort = if self.terms().op(sub).kind() == Kind::Range { LITERAL } else { THING };
                (sort, self.expression(sub), self.expression(sup))
            }
            Statement::Range(role, filler) => {
                let role = self.role(role)?;
                let is_successor = Reduced::exact(self.some(role.inverse(), THING));
                (self.range_of(role), is_successor, self.expression(filler))
            }
            Statement::Functional(role) => (THING, Reduced::exact(THING), self.at_most_one(role)?),
            Statement::Disjoint(members) => {
                let mut members = self.expressions(&members);
                for member in &mut members {
                    if !self.keeps_to_sort(member.expression) {
                        *member = self.and([Reduced::exact(THING), *member]);
                    }
                }
                self.add(
                    Part::Disjoint(members.iter().map(|it| it.expression).collect()),
                    Some(axiom),
                );
                return Some(members.iter().all(|it| it.covers));
            }
            Statement::SubRole(sub, sup) => {
                let links = self.tables.links(sub).into_iter().map(|link| self.role(link));
                let part = Part::Chain(links.collect::<Option<_>>()?, self.role(sup)?);
                self.add(part, Some(axiom));
                return Some(true);
            }
            Statement::Key(class, roles) => return self.key(class, &roles, axiom),
        };
        let guard = (!self.keeps_to_sort(sub.expression)).then_some(!sort);
        let members = guard.into_iter().chain([!sub.expression, sup.expression]);
        self.add(Part::Cover(members.collect()), Some(axiom));
        Some(sub.covers && sup.within)
    }

    pub(super) fn at_most_one(&mut self, role: TermId) -> Option<Reduced> {
        let any = self.role(role).map(|it| Reduced::exact(self.range_of(it)))?;
        Some(!self.at_least(2, role, any)?)
    }

    /// A key is a rule. Its variables are objects, so sharing a data value is a property of its own.
    fn key(&mut self, class: TermId, roles: &[TermId], axiom: AxiomId) -> Option<bool> {
        if roles.len() > MAX_VARIABLES {
            return None;
        }
        let (class, [one, other]) = (self.expression(class), [0, 1].map(Term::Variable));
        let mut clause =
            vec![!class.expression.at(one), !class.expression.at(other), one.equals(other)];
        let mut variables = 2;
        for &term in roles {
            let role = self.role(term)?;
            if self.range_of(role) == LITERAL {
                let name = self.terms().leaf(Op::Text, "?sharesValueWith");
                let shares = self.property(Sort::Object, name);
                self.add(Part::Chain(vec![role, role.inverse()], shares), None);
                clause.push(!shares.joins(one, other));
            } else {
                let shared = Term::Variable(variables);
                clause.extend([!role.joins(one, shared), !role.joins(other, shared)]);
                variables += 1;
            }
        }
        self.add(Part::Rule(variables, clause), Some(axiom));
        Some(class.covers)
    }

    /// One part for each atom of the head. An empty head is false.
    fn rule(&mut self, body: &[TermId], head: &[TermId], axiom: AxiomId) -> Option<bool> {
        let (mut variables, mut whole, mut premises) = (Vec::new(), true, Vec::new());
        for &atom in body {
            let (literal, class) = self.atom(atom, &mut variables)?;
            premises.push(!literal);
            whole &= class.covers;
        }
        let mut conclusions = if head.is_empty() { vec![None] } else { Vec::new() };
        for &atom in head {
            let (literal, class) = self.atom(atom, &mut variables)?;
            conclusions.push(Some(literal));
            whole &= class.within;
        }
        for conclusion in conclusions {
            let clause = premises.iter().copied().chain(conclusion).collect();
            self.add(Part::Rule(variables.len() as u32, clause), Some(axiom));
        }
        Some(whole)
    }

    /// The literal of an assertion in a rule, and its class or else `Thing`.
    fn atom(&mut self, atom: TermId, variables: &mut Vec<TermId>) -> Option<(Literal, Reduced)> {
        let (op, args) = (self.terms().op(atom), self.terms().args(atom).to_vec());
        let (class, member) = match (op, &args[..]) {
            (Op::ClassAssertion, &[class, member]) => (class, member),
            (Op::DataPropertyAssertion, &[role, member, value]) => {
                (self.tables.successor(role, value), member)
            }
            (_, &[.., from, to]) => {
                let (from, to) = (self.argument(from, variables)?, self.argument(to, variables)?);
                let literal = match op {
                    Op::ObjectPropertyAssertion => self.role(args[0])?.joins(from, to),
                    Op::SameIndividual if args.len() == 2 => from.equals(to),
                    Op::DifferentIndividuals if args.len() == 2 => !from.equals(to),
                    _ => return None,
                };
                return Some((literal, Reduced::exact(THING)));
            }
            _ => return None,
        };
        let mut individuals = Vec::new();
        self.tables.terms.for_each_leaf(class, &mut |leaf| individuals.push(leaf));
        individuals.retain(|&leaf| self.tables.terms.op(leaf).kind() == Kind::Individual);
        individuals.iter().try_for_each(|&it| self.named(it).map(drop))?;
        let class = self.expression(class);
        Some((class.expression.at(self.argument(member, variables)?), class))
    }

    fn argument(&mut self, term: TermId, variables: &mut Vec<TermId>) -> Option<Term> {
        if self.terms().op(term) != Op::AnonymousIndividual {
            return self.named(term).map(|it| Term::Nominal(it.concept()));
        }
        if !variables.contains(&term) {
            variables.push(term);
        }
        let position =
            variables.iter().position(|&it| it == term).filter(|&it| it < MAX_VARIABLES)?;
        Some(Term::Variable(position as u32))
    }

    /// None unless the term is a named individual that the ontology has outside its rules.
    pub(super) fn named(&self, term: TermId) -> Option<Expression> {
        let name = self.reduced.get(&term)?.expression;
        (self.ontology.concepts[name.concept()] == Concept::Individual).then_some(name)
    }
}
