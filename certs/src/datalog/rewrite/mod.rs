//! Other rules for a relation, which give it the same facts and need less work to answer a
//! goal. `SPEC.md` lists the rules, and argues that the model stays the same.

mod classes;
mod closure;
mod prejoin;
mod tail_calls;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

pub use closure::Transitivity;
pub use tail_calls::{Member, tail_call};

use super::{Atom, Literal, Program, Relation, RelationId, Rows, Rule, RuleId, Term};

/// The most rewrites of one program.
pub const MAX_REWRITES: usize = 64;

/// Each but a prejoin replaces all the rules of one relation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Rewrite {
    /// A transitive relation is extended by one link at a time.
    Linear {
        /// Its rule of [`Transitivity`].
        rule: RuleId,
        /// The position of the atom that reads the links.
        link: u32,
    },
    /// A symmetric and transitive relation holds of the values that have a root in common.
    Classes {
        /// Its rule of [`Transitivity`].
        rule: RuleId,
        /// Some value of each class.
        roots: Rows,
    },
    /// A relation whose recursion passes some columns on unchanged first finds where that ends.
    TailCalls {
        /// The relation, and then those that it calls in this way.
        members: Vec<Member>,
    },
    /// Some atoms of a body become one, of a new relation. These rewrites are applied first.
    Prejoin {
        /// One of the program's own.
        rule: RuleId,
        /// The position of the aggregate whose body it is, unless it is the rule's.
        aggregate: Option<u32>,
        /// Those of the atoms, positive or negated.
        positions: Vec<u32>,
    },
}

/// What a rule of a rewritten program does, for the rule that it comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The same, but perhaps with links in place of their relation.
    Same,
    /// It takes a fact over as it is, perhaps after an atom for the calls so far.
    Copy,
    /// The rule of transitivity, with links at this position.
    Extend(u32),
    /// It belongs to a [`Rewrite::Classes`].
    Class,
    /// The body without the tail call at this position, perhaps after an atom for the calls so far.
    Call(u32),
    /// The body after an atom for the calls so far.
    Return,
}

/// The further relations of a [`Rewrite::Classes`].
#[derive(Clone, Copy, Debug)]
pub struct Classes {
    /// The relation that is rewritten.
    pub relation: RelationId,
    /// Symmetric.
    pub links: RelationId,
    /// It has no rule and no given row. The rewrite's roots stand for it.
    pub roots: RelationId,
    /// Each value with its root.
    pub members: RelationId,
    /// Nullary: some value has no root. The rewrite is right only if this is false.
    pub gap: RelationId,
}

/// A program with further relations after its own, and other rules.
pub struct Rewritten {
    /// The program.
    pub program: Program,
    /// By rule: the one that it comes from, and its role.
    pub origins: Vec<(RuleId, Role)>,
    /// Each further relation that has the given rows of another, with that one.
    pub copies: Vec<(RelationId, RelationId)>,
    /// One for each [`Rewrite::Classes`], in their order.
    pub classes: Vec<Classes>,
}

impl Program {
    /// None unless each rewrite fits this program, which must be well formed and have no choices,
    /// and is of another relation.
    pub fn rewritten(&self, rewrites: &[Rewrite]) -> Option<Rewritten> {
        (rewrites.len() <= MAX_REWRITES && self.choices.is_empty()).then_some(())?;
        let (mut source, mut sources) =
            (Cow::Borrowed(self), Vec::from_iter(RuleId::below(self.rules.len())));
        for rewrite in rewrites {
            if let Rewrite::Prejoin { rule, aggregate, ref positions } = *rewrite {
                (rule.index() < self.rules.len()).then_some(())?;
                source.to_mut().prejoin(rule, aggregate, positions)?;
                sources.push(rule);
            }
        }
        let program = Program { rules: Vec::new(), ..Program::clone(&source) };
        let (origins, copies, classes) = Default::default();
        let new = Rewritten { program, origins, copies, classes };
        let (mut rewriter, mut replaced) = (Rewriter { source: &source, new }, Vec::new());
        for rewrite in rewrites {
            let relation = match *rewrite {
                Rewrite::Linear { rule, link } => rewriter.linear(rule, link)?,
                Rewrite::Classes { rule, .. } => rewriter.classes(rule)?,
                Rewrite::TailCalls { ref members } => rewriter.tail_calls(members)?,
                Rewrite::Prejoin { .. } => continue,
            };
            (!replaced.contains(&relation)).then(|| replaced.push(relation))?;
        }
        for (id, rule) in RuleId::all().zip(&source.rules) {
            if !replaced.contains(&rule.head.relation) {
                rewriter.add(id, Role::Same, rule.clone());
            }
        }
        let mut new = rewriter.new;
        new.origins.iter_mut().for_each(|(rule, _)| *rule = sources[*rule]);
        new.program.rules.iter_mut().for_each(|rule| classes::unfold(rule, &new.classes));
        Some(new)
    }
}

struct Rewriter<'a> {
    source: &'a Program,
    new: Rewritten,
}

impl<'a> Rewriter<'a> {
    fn rules_of(&self, relation: RelationId) -> impl Iterator<Item = (RuleId, &'a Rule)> + use<'a> {
        RuleId::all().zip(&self.source.rules).filter(move |it| it.1.head.relation == relation)
    }

    /// A new relation, which messages name as the one that it `serves`.
    fn relation(&mut self, serves: RelationId, arity: usize) -> RelationId {
        let (name, given) = (self.source.relations[serves].name.clone(), Rows::default());
        self.new.program.relations.push(Relation { name, arity: arity as u32, given });
        RelationId::from_index(self.new.program.relations.len() - 1)
    }

    /// A new relation with the given rows of this one.
    fn copy(&mut self, relation: RelationId) -> RelationId {
        let copy = RelationId::from_index(self.new.program.relations.len());
        self.new.program.relations.push(self.source.relations[relation].clone());
        self.new.copies.push((copy, relation));
        copy
    }

    fn add(&mut self, origin: RuleId, role: Role, rule: Rule) {
        self.new.program.rules.push(rule);
        self.new.origins.push((origin, role));
    }

    /// Adds a rule that has the variables below `variables`, and no aggregate.
    fn add_new(
        &mut self,
        origin: RuleId,
        role: Role,
        head: Atom,
        body: Vec<Literal>,
        variables: usize,
    ) {
        let (clause, variables) = (self.source.rules[origin].clause, variables as u32);
        self.add(origin, role, Rule { clause, head, body, variables, locals: 0 });
    }
}

fn atom(relation: RelationId, variables: impl IntoIterator<Item = u32>) -> Atom {
    Atom { relation, terms: variable_terms(variables) }
}

fn variable_terms(variables: impl IntoIterator<Item = u32>) -> Vec<Term> {
    variables.into_iter().map(Term::Variable).collect()
}

fn holds(relation: RelationId, variables: impl IntoIterator<Item = u32>) -> Literal {
    Literal::Holds(atom(relation, variables))
}
