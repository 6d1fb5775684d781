//! Numbers the changes that a search meets, and keeps it to those that are allowed.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use whycert_certs::AxiomId;
use whycert_certs::datalog::{
    ChangeId, Constant, Kind, Program, Questions, RelationId, Term, Value,
};

use super::Admits;
use super::candidates::Lever;
use crate::datalog::Evaluation;
use crate::datalog::matcher::Pattern;

/// The open columns of one pattern are filled in no more ways than this.
const MOST_FILLINGS: usize = 64;

pub(super) type Fact = (RelationId, Vec<Value>);

pub(super) struct Changes<'a> {
    program: &'a Program,
    questions: &'a Questions,
    /// Ascending.
    keep: &'a [AxiomId],
    admits: Admits<'a>,
    first_axioms: Vec<AxiomId>,
    /// By relation: whether facts may be added to it.
    takes_facts: Vec<bool>,
    /// The facts that the ids past the axioms add.
    pub added: Vec<Fact>,
    ids: FxHashMap<Fact, Option<ChangeId>>,
    /// Those of the goals, and then those that were computed for added facts.
    pub constants: Vec<Constant>,
    /// The values that the program and the goals have.
    named: OnceCell<Vec<Value>>,
    candidates: FxHashMap<(RelationId, usize), Vec<Value>>,
    /// Whether some way to fill a pattern was left out.
    pub has_skipped: bool,
}

/// By relation: whether no rule concludes it, and it is not kept by having all its rows kept.
pub(super) fn takes_facts(program: &Program, keep: &[AxiomId]) -> Vec<bool> {
    let below = |end: AxiomId| keep.partition_point(|&axiom| axiom < end);
    let relations = program.relations.iter().zip(program.first_axioms());
    let mut takes = Vec::from_iter(relations.map(|(relation, first)| {
        let count = relation.given.count;
        count == 0 || below(first.plus(count)) - below(first) < count as usize
    }));
    program.rules.iter().for_each(|rule| takes[rule.head.relation] = false);
    takes
}

impl<'a> Changes<'a> {
    pub fn new(
        program: &'a Program,
        questions: &'a Questions,
        keep: &'a [AxiomId],
        admits: Admits<'a>,
    ) -> Changes<'a> {
        Changes {
            program,
            questions,
            keep,
            admits,
            first_axioms: program.first_axioms(),
            takes_facts: takes_facts(program, keep),
            added: Vec::new(),
            ids: FxHashMap::default(),
            constants: questions.constants.clone(),
            named: OnceCell::new(),
            candidates: FxHashMap::default(),
            has_skipped: false,
        }
    }

    /// The allowed changes that a lever stands for, in the program after the changes `made`.
    pub fn of(
        &mut self,
        lever: Lever,
        made: &[ChangeId],
        evaluation: &Evaluation,
    ) -> Vec<ChangeId> {
        let removal = match lever {
            Lever::RemoveClause(clause) => {
                Some(made.iter().fold(clause, |id, &removed| id.plus(u32::from(removed <= id))))
            }
            Lever::RemoveRow(fact) => fact.row().and_then(|row| self.axiom(fact.relation, &row)),
            Lever::Add(pattern) => {
                let pattern = self.imported(pattern, |value| evaluation.computed(value));
                return self.additions(&pattern);
            }
        };
        Vec::from_iter(removal.filter(|it| self.keep.binary_search(it).is_err()))
    }

    /// The pattern with this search's own values for the constants that an evaluation `computed`.
    pub fn imported<'c>(
        &mut self,
        mut pattern: Pattern,
        computed: impl Fn(Value) -> Option<&'c Constant>,
    ) -> Pattern {
        // A record's fields come before it, and may be computed too.
        let (mut values, mut waiting) = (BTreeMap::new(), pattern.cells.clone());
        while let Some(cell) = waiting.pop() {
            if let Some((value, constant)) = cell.and_then(|it| Some((it, computed(it)?)))
                && values.insert(value, constant).is_none()
                && let Constant::Record(fields) = constant
            {
                waiting.extend(fields.iter().copied().map(Some));
            }
        }
        let mut own = FxHashMap::default();
        for (value, constant) in values {
            let renamed = constant.renamed(|it| own.get(&it).copied().or(Some(it)));
            let constant = renamed.expect("each field has a value");
            let known = self.constants.iter().position(|it| *it == constant);
            let position = known.unwrap_or_else(|| {
                self.constants.push(constant);
                self.constants.len() - 1
            });
            own.extend(Some(value).zip(Value::constant(self.program.constants.len() + position)));
        }
        pattern.cells.iter_mut().flatten().for_each(|it| *it = own.get(it).copied().unwrap_or(*it));
        pattern
    }

    /// The allowed changes that each add a fact which matches.
    pub fn additions(&mut self, pattern: &Pattern) -> Vec<ChangeId> {
        let takes_facts = self.takes_facts[pattern.relation];
        let rows = if takes_facts { self.fillings(pattern) } else { Vec::new() };
        rows.into_iter().filter_map(|row| self.addition((pattern.relation, row))).collect()
    }

    /// The change that adds the fact, if that is allowed and the fact is not given.
    pub fn addition(&mut self, fact: Fact) -> Option<ChangeId> {
        if let Some(&id) = self.ids.get(&fact) {
            return id;
        }
        let computed = &self.constants[self.questions.constants.len()..];
        let is_allowed = self.takes_facts[fact.0]
            && self.axiom(fact.0, &fact.1).is_none()
            && (self.admits)(fact.0, &fact.1, computed);
        let id =
            is_allowed.then(|| ChangeId::from_index(self.program.axiom_count() + self.added.len()));
        self.added.extend(is_allowed.then(|| fact.clone()));
        self.ids.insert(fact, id);
        id
    }

    fn axiom(&self, relation: RelationId, row: &[Value]) -> Option<AxiomId> {
        let position = self.program.relations[relation].given.position(row)?;
        Some(self.first_axioms[relation].plus(position))
    }

    fn fillings(&mut self, pattern: &Pattern) -> Vec<Vec<Value>> {
        let mut rows = vec![Vec::new()];
        for (column, cell) in pattern.cells.iter().enumerate() {
            let key = (pattern.relation, column);
            if cell.is_none() && !self.candidates.contains_key(&key) {
                self.candidates.insert(key, self.candidates_for(key));
            }
            let values = if cell.is_some() { cell.as_slice() } else { &self.candidates[&key] };
            self.has_skipped |= rows.len() * values.len() > MOST_FILLINGS;
            let longer =
                rows.iter().flat_map(|row| values.iter().map(|&it| [&row[..], &[it]].concat()));
            rows = longer.take(MOST_FILLINGS).collect();
        }
        rows
    }

    /// The column's own values first, and then the others of their kind.
    fn candidates_for(&self, (id, column): (RelationId, usize)) -> Vec<Value> {
        let relation = &self.program.relations[id];
        let own =
            relation.given.cells.iter().skip(column).step_by(relation.arity as usize).copied();
        let kind = |value: Value| {
            let mut constants = self.program.constants.iter().chain(&self.constants);
            Kind::of(value.position().and_then(|position| constants.nth(position)))
        };
        let common = Kind::common(own.clone().map(kind)).filter(|_| relation.given.count > 0);
        let others = self.named.get_or_init(|| self.named_values()).iter().copied();
        let others =
            others.filter(|&it| common.is_none_or(|common| common.join(kind(it)).is_some()));
        let mut values = Vec::new();
        for value in own.chain(others) {
            if !values.contains(&value) {
                values.push(value);
            }
            if values.len() > MOST_FILLINGS {
                break;
            }
        }
        values
    }

    fn named_values(&self) -> Vec<Value> {
        let goals = self.questions.goals.iter().flat_map(|goal| &goal.atom.terms);
        let mut values = Vec::from_iter(goals.filter_map(|term| match *term {
            Term::Value(value) => Some(value),
            _ => None,
        }));
        values.extend(self.program.relations.iter().flat_map(|it| &it.given.cells));
        for mut rule in self.program.rules.iter().cloned() {
            rule.each_id(&mut |_| {}, &mut |value| values.push(*value));
        }
        values.sort_unstable();
        values.dedup();
        values
    }
}
