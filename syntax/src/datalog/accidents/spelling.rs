//! Slips of spelling that leave a valid program: in a rule's constant or variable, and in a relation's name.

use hashbrown::{HashMap, HashSet};
use whycert_certs::Lists;
use whycert_certs::datalog::{Literal, Rule, RuleId, Term, Test, Value, each_atom};

use super::{described, variables};
use crate::Error;
use crate::datalog::Dialect::{Classic, Nemo, Souffle};
use crate::datalog::assemble::Assembly;
use crate::datalog::ast::Clause;
use crate::datalog::constants::Key;
use crate::datalog::doubts::{Weight, Word};
use crate::datalog::signature::Signature;
use crate::misspelling::{is_inner_typo, is_typo};

/// A relation, and a position in it.
type Column = (usize, usize);

/// So many lone variables of a rule are compared with its others, which takes quadratic time.
const MAX_LONERS: usize = 100;

/// A variable that a rule uses once, as an argument. Relations go by name, as their ids change.
pub(in crate::datalog) struct Loner {
    at: usize,
    name: String,
    column: (String, usize),
    head: String,
}

/// The first column in which a positive atom has this variable.
fn column_of(variable: Term, body: &[Literal]) -> Option<Column> {
    body.iter().find_map(|literal| {
        let Literal::Holds(atom) = literal else { return None };
        Some((atom.relation.index(), atom.terms.iter().position(|&it| it == variable)?))
    })
}

/// Each constant that a body asks of a relation's column: in an atom, or by comparing it with a
/// variable of one.
fn each_constant(body: &[Literal], visit: &mut dyn FnMut(Column, Value)) {
    for literal in body {
        match *literal {
            Literal::Holds(ref atom) | Literal::Lacks(ref atom) => {
                for (column, term) in atom.terms.iter().enumerate() {
                    if let Term::Value(value) = term {
                        visit((atom.relation.index(), column), *value);
                    }
                }
            }
            Literal::Equal(left, right) | Literal::Test(Test::NotEqual, left, right) => {
                if let (variable @ Term::Variable(_), Term::Value(value))
                | (Term::Value(value), variable @ Term::Variable(_)) = (left, right)
                    && let Some(column) = column_of(variable, body)
                {
                    visit(column, value);
                }
            }
            Literal::Aggregate(ref it) => each_constant(&it.body, visit),
            _ => {}
        }
    }
}

/// Each constant in a record of a body.
fn each_field(body: &[Literal], visit: &mut dyn FnMut(Value)) {
    for literal in body {
        if let Literal::Aggregate(it) = literal {
            each_field(&it.body, visit);
        }
        let fields = literal.record().into_iter().flat_map(|it| it.0);
        fields.filter_map(Term::value).for_each(&mut *visit);
    }
}

impl Assembly<'_> {
    /// Doubts and returns the variables that are used once and are nearly another. Notes other lone ones.
    pub(super) fn check_variables<'a>(
        &mut self,
        clause: &Clause<'a>,
        signature: &Signature,
    ) -> Result<Vec<(usize, &'a str)>, Error> {
        let ((lone, all), mut slips) = (variables(clause), Vec::new());
        let name_of = |relation| &signature.shape(relation).name;
        for (at, written) in lone.into_iter().take(MAX_LONERS) {
            let name = written.trim_start_matches('?');
            // One or two letters are ordinary as a variable, whatever else is called so.
            if name.len() < 3 {
                continue;
            }
            let is_near = |other: &&&str| {
                let other = other.trim_start_matches('?');
                let plain = |it: &str| it.replace('_', "").to_lowercase();
                let is_respelt = [name, other].iter().all(|it| it.trim_matches('_') == *it)
                    && plain(other) == plain(name);
                other != name && is_respelt || is_inner_typo(name, other)
            };
            let near = all.iter().filter(is_near).min();
            slips.extend(near.and(Some((at, written))));
            // With its `?`, or named after its column, a variable is no slip for a constant.
            let mut column = None;
            if name == written && self.dialect != Nemo {
                clause.each_used(&mut |atom| {
                    let position = atom.arguments.iter().position(|it| it.variable() == Some(name));
                    let declared =
                        signature.shape(atom.relation).columns.as_deref().unwrap_or_default();
                    let position =
                        position.filter(|&at| declared.get(at).is_none_or(|it| it.0 != name));
                    column = column.or(position.map(|it| (atom.relation, it)));
                });
            }
            for head in clause.heads.iter().map(|it| name_of(it.relation)) {
                if let Some(near) = near {
                    let cause = format!(
                        "the variable `{written}` is used only once, and may be a slip for `{near}`"
                    );
                    self.doubts.raise(
                        Weight::Doubt,
                        (Word::Lenient, head),
                        self.text.place(at),
                        &cause,
                    )?;
                } else if let Some((relation, position)) = column {
                    let column = (name_of(relation).clone(), position);
                    self.loners.push(Loner { at, name: name.into(), column, head: head.clone() });
                }
            }
        }
        Ok(slips)
    }

    /// Finds a variable that is used once and spells a constant of its column.
    pub(in crate::datalog) fn check_loners(&mut self, signature: &Signature) -> Result<(), Error> {
        let rules = RuleId::all().zip(&self.program.rules);
        let by_head = Lists::grouped(rules.map(|(id, it)| (it.head.relation, id)));
        let mut columns = HashMap::new();
        for Loner { at, name, column: (relation, position), head } in
            std::mem::take(&mut self.loners)
        {
            let Some(column) = signature.find(&relation).map(|it| (it.index(), position)) else {
                continue;
            };
            let first = name.chars().next().map_or(0, char::len_utf8);
            let texts =
                [name[..first].to_lowercase() + &name[first..], name.to_lowercase(), name.clone()];
            let found = texts.iter().flat_map(|it| [Key::Name(it), Key::String(it)]).find(|&key| {
                self.constants.find(key).is_some_and(|value| {
                    let own = columns
                        .entry(column)
                        .or_insert_with(|| self.values_in(column, &by_head, signature));
                    own.as_ref().is_some_and(|it| it.contains(&value))
                })
            });
            if let Some(constant) = found.map(described) {
                let cause = format!(
                    "the variable `{name}` is used only once, and may be meant as {constant}"
                );
                self.doubts.raise(
                    Weight::Doubt,
                    (Word::Lenient, &head),
                    self.text.place(at),
                    &cause,
                )?;
            }
        }
        Ok(())
    }

    /// Finds a constant of a body that cannot be in its column, and that looks like a slip.
    pub(in crate::datalog) fn check_constants(
        &mut self,
        signature: &Signature,
    ) -> Result<(), Error> {
        let rules = &self.program.rules;
        let by_head =
            Lists::grouped(RuleId::all().zip(rules).map(|(id, it)| (it.head.relation, id)));
        let values = |column| self.values_in(column, &by_head, signature);
        let (mut columns, mut found, lone) = (HashMap::new(), Vec::new(), self.lone_constants());
        for rule in rules {
            each_constant(&rule.body, &mut |(relation, column), value| {
                let (given, shape) = (&self.given[relation], &signature.shapes[relation]);
                let Some(key @ (Key::String(text) | Key::Name(text))) = self.constants.key(value)
                else {
                    return;
                };
                let is_fair = match given.has_rule {
                    true => !lone.contains(&value),
                    false => {
                        given.cells.iter().skip(column).step_by(shape.arity).any(|&it| it == value)
                    }
                };
                if is_fair {
                    return;
                }
                let own =
                    columns.entry((relation, column)).or_insert_with(|| values((relation, column)));
                let Some(own) = own.as_ref().filter(|it| !it.is_empty()) else { return };
                let near = own
                    .iter()
                    .filter_map(|&it| self.constants.key(it))
                    .filter(|it| is_typo(text, it.text()));
                let is_misplaced = |other| {
                    let mut cells = given.cells.iter().skip(other).step_by(shape.arity);
                    cells.clone().any(|&it| it == value) && cells.all(|it| !own.contains(it))
                };
                let hint = match near.map(described).min() {
                    Some(near) => format!("but {near} is"),
                    None if (0..shape.arity).any(is_misplaced) => "but in another".into(),
                    None if self.dialect == Classic
                        && matches!(key, Key::Name(_))
                        && text.len() == 1
                        && !given.cells.contains(&value)
                        && own
                            .iter()
                            .filter_map(|&it| self.constants.key(it))
                            .all(|it| it.text().len() != 1) =>
                    {
                        "and a variable starts with a capital".into()
                    }
                    None => return,
                };
                found.push((
                    rule,
                    format!(
                        "{} is not in column {} of `{}`, {hint}",
                        described(key),
                        column + 1,
                        shape.name
                    ),
                ));
            });
        }
        let found = found.into_iter().chain(self.misspelt_fields());
        let found = found.map(|(rule, cause)| (rule.clause, rule.head.relation, cause));
        for (clause, head, cause) in Vec::from_iter(found) {
            let place = self.text.place(self.start_of(self.statements[clause]));
            let head = &signature.shape(head).name;
            self.doubts.raise(Weight::Doubt, (Word::Lenient, head), place, &cause)?;
        }
        Ok(())
    }

    /// The rules with a record whose field is written nowhere else, and is nearly another constant.
    fn misspelt_fields(&self) -> Vec<(&Rule, String)> {
        let mut uses = HashMap::<Value, Vec<&Rule>>::new();
        for rule in &self.program.rules {
            each_field(&rule.body, &mut |value| uses.entry(value).or_default().push(rule));
        }
        uses.retain(|&value, rules| {
            rules.len() == 1 && matches!(self.constants.key(value), Some(Key::String(_)))
        });
        if uses.is_empty() {
            return Vec::new();
        }
        let records = self.constants.added.iter().flat_map(|it| match Key::from(it) {
            Key::Record(fields) => fields,
            _ => &[],
        });
        let cells = records.chain(self.given.iter().flat_map(|it| &it.cells));
        let known = HashSet::<Value>::from_iter(cells.copied());
        let texts = known.iter().filter_map(|&it| self.constants.key(it));
        let texts = Vec::from_iter(texts.filter(|it| matches!(it, Key::String(_))));
        let mut lone = Vec::from_iter(uses.into_iter().filter(|it| !known.contains(&it.0)));
        lone.sort_unstable_by_key(|it| it.0);
        let slips = lone.into_iter().filter_map(|(value, rules)| {
            let key = self.constants.key(value)?;
            let is_near = |it: &&Key| is_typo(key.text(), it.text().trim_matches([' ', '\'']));
            let near = texts.iter().filter(is_near).map(|&it| described(it)).min()?;
            Some((rules[0], format!("{} is in no fact, but {near} is", described(key))))
        });
        slips.collect()
    }

    /// The constants that one body asks for, and that no other body, no head and no fact has.
    fn lone_constants(&self) -> HashSet<Value> {
        let (mut lone, mut repeated) = (HashSet::new(), Vec::new());
        for rule in &self.program.rules {
            each_constant(&rule.body, &mut |_, value| {
                if !lone.insert(value) {
                    repeated.push(value);
                }
            });
            repeated.extend(rule.head.terms.iter().filter_map(Term::value));
        }
        lone.retain(|it| matches!(self.constants.key(*it), Some(Key::String(_) | Key::Name(_))));
        for value in repeated.iter().chain(self.given.iter().flat_map(|it| &it.cells)) {
            if lone.is_empty() {
                break;
            }
            lone.remove(value);
        }
        lone
    }

    /// All that can reach a column from facts and heads. None if a rule computes its values.
    fn values_in(
        &self,
        column: Column,
        by_head: &Lists<RuleId>,
        signature: &Signature,
    ) -> Option<HashSet<Value>> {
        let (mut values, mut seen, mut waiting) = (HashSet::new(), HashSet::new(), vec![column]);
        while let Some(column @ (relation, position)) = waiting.pop() {
            if !seen.insert(column) {
                continue;
            }
            let cells = self.given[relation].cells.iter().skip(position);
            values.extend(cells.step_by(signature.shapes[relation].arity));
            for rule in by_head.of(relation as u32).iter().map(|&it| &self.program.rules[it]) {
                match rule.head.terms[position] {
                    Term::Value(value) => _ = values.insert(value),
                    variable => waiting.push(column_of(variable, &rule.body)?),
                }
            }
        }
        Some(values)
    }

    /// Where relations are not declared, one that nothing uses may be a slip for another.
    pub(in crate::datalog) fn check_names(&mut self, signature: &Signature) -> Result<(), Error> {
        let mut is_used: Vec<_> =
            self.given.iter().map(|it| it.is_output || self.dialect == Souffle).collect();
        for rule in &self.program.rules {
            each_atom(&rule.body, &mut |atom, _| is_used[atom.relation] = true);
        }
        for (unused, _) in signature.shapes.iter().zip(is_used).filter(|it| !it.1) {
            let others = signature
                .shapes
                .iter()
                .filter(|it| it.arity == unused.arity && it.name != unused.name);
            // `reach` and `teach` are two words. A slip seldom hits the first letter.
            let initial = |name: &str| name.chars().next().map(|it| it.to_ascii_lowercase());
            let others = others.filter(|it| initial(&it.name) == initial(&unused.name));
            for other in others.filter(|it| is_typo(&it.name, &unused.name)) {
                if self.doubts.is_vouched(Word::Empty, &other.name) {
                    continue;
                }
                let cause = format!(
                    "no rule uses `{}`, which may be a slip for `{}`",
                    unused.name, other.name
                );
                self.doubts.raise(
                    Weight::Doubt,
                    (Word::Lenient, &other.name),
                    self.text.place(unused.at),
                    &cause,
                )?;
            }
        }
        Ok(())
    }
}
