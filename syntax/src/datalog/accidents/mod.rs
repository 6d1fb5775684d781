//! Looks for slips that no single clause or row shows: a relation that nothing fills, a fact file
//! that was not read, one constant in two spellings, a variable of the wrong subtype or used once.

mod files;
mod flow;
mod spelling;

pub(super) use files::Heading;
pub(super) use spelling::Loner;

use hashbrown::{HashMap, HashSet};
use whycert_certs::datalog::{Constant, Value};

use super::Dialect::Souffle;
use super::assemble::Assembly;
use super::ast::{Clause, Expression, Form, leaves};
use super::constants::Key;
use super::doubts::{Weight, Word};
use super::fault::Fault;
use super::parser::Directives;
use super::quoting::quoted;
use super::signature::Signature;
use super::subtypes::check_subtypes;
use crate::Error;

impl Assembly<'_> {
    /// Finds misspelt variables, and the errors and warnings that Soufflé has for a rule's variables.
    pub(super) fn check_rules(
        &mut self,
        clauses: &[(u32, Clause)],
        signature: &Signature,
        directives: &Directives,
    ) -> Result<(), Error> {
        // The instances of a component share its text.
        let mut warned = HashSet::new();
        for (_, clause) in clauses {
            warned.extend(self.check_variables(clause, signature)?);
        }
        if self.dialect != Souffle {
            return Ok(());
        }
        directives.unwarned.iter().for_each(|name| self.doubts.vouch(Word::Empty, name));
        for &at in &directives.flagged_patterns {
            let cause = "to Soufflé a pattern with flags is wrong, and matches nothing";
            self.doubts.raise(
                Weight::Refusal,
                (Word::Lenient, "match"),
                self.text.place(at),
                cause,
            )?;
        }
        for (_, clause) in clauses {
            for (at, name) in variables(clause).0.into_iter().filter(|it| warned.insert(*it)) {
                let message = format!(
                    "the variable `{name}` is used only once; write `_{name}` if that is meant"
                );
                self.doubts.warnings.push(self.text.error(Fault { at, message }));
            }
            if !directives.is_legacy
                && let Err(Fault { at, message }) = check_subtypes(clause, signature)
            {
                let relation = &signature.shape(clause.heads[0].relation).name;
                self.doubts.raise(
                    Weight::Refusal,
                    (Word::Lenient, relation),
                    self.text.place(at),
                    &message,
                )?;
            }
        }
        Ok(())
    }

    /// Where relations are not declared, one with no source is most likely a typo.
    pub(super) fn check_sources(&mut self, signature: &Signature) -> Result<(), Error> {
        let weight = if signature.dialect == Souffle { Weight::Doubt } else { Weight::Refusal };
        for (given, shape) in self.given.iter().zip(&signature.shapes) {
            if given.statements.is_empty() && !given.has_rule && !given.has_file {
                let sourced = self.given.iter().zip(&signature.shapes);
                let sourced = sourced
                    .filter(|it| it.0.has_rule || it.0.has_file || !it.0.statements.is_empty());
                let hint = match weight {
                    Weight::Refusal
                        if !self.reading.lenient
                            && !self.doubts.is_vouched(Word::Empty, &shape.name) =>
                    {
                        super::signature::nearest(&shape.name, sourced.map(|it| &*it.1.name))
                    }
                    _ => None,
                };
                let hint = hint.map(|name| format!(", but `{name}` has")).unwrap_or_default();
                let cause = format!("`{}` has no fact, rule or file{hint}", shape.name);
                self.doubts.raise(
                    weight,
                    (Word::Empty, &shape.name),
                    self.text.place(shape.at),
                    &cause,
                )?;
            }
        }
        Ok(())
    }

    /// One empty file is an empty relation. If all are empty, the step that fills them has failed.
    pub(super) fn check_rows(&mut self, signature: &Signature) -> Result<(), Error> {
        if self.files.first().is_some_and(|it| it.0 as usize == self.origins.len()) {
            for (_, shape) in self.given.iter().zip(&signature.shapes).filter(|it| it.0.has_file) {
                let cause = format!("the file of `{}` has no row, nor has any other", shape.name);
                let place = self.text.place(shape.at);
                self.doubts.raise(Weight::Doubt, (Word::Empty, &shape.name), place, &cause)?;
            }
        }
        Ok(())
    }

    /// Looks for a cell that differs from another constant only in its kind, or in the spaces or
    /// quotation marks around it. The first `own` constants are those of the program's text.
    pub(super) fn check_twins(&mut self, own: usize, signature: &Signature) -> Result<(), Error> {
        let Some(&(first_row, _)) = self.files.first() else { return Ok(()) };
        let twins = self.twins(own);
        if twins.is_empty() {
            return Ok(());
        }
        for (given, shape) in self.given.iter().zip(&signature.shapes) {
            let cells = given.cells.iter().enumerate();
            let found = cells.filter_map(|(cell, value)| {
                let (&(weight, twin), statement) =
                    (twins.get(value)?, given.statements[cell / shape.arity]);
                (statement >= first_row).then_some((weight, statement, [*value, twin]))
            });
            if let Some((weight, statement, pair)) = found.min_by_key(|it| it.0 != Weight::Refusal)
            {
                let [cell, twin] =
                    pair.map(|it| self.constants.key(it).map(described).unwrap_or_default());
                let cause =
                    format!("this row has {cell}, which is not {twin} that is used elsewhere");
                let place = self.row_place(statement);
                self.doubts.raise(weight, (Word::Lenient, &shape.name), place, &cause)?;
            }
        }
        Ok(())
    }

    fn twins(&self, own: usize) -> HashMap<Value, (Weight, Value)> {
        let (mut twins, table) = (HashMap::new(), &self.constants);
        let has_names = table.added.iter().any(|it| matches!(it, Constant::Name(_)));
        for (position, constant) in table.added.iter().enumerate() {
            if let (Constant::Name(text), Some(value)) = (constant, Value::constant(position))
                && let Some(twin) = undressed(text).and_then(|bare| table.find(Key::Name(bare)))
            {
                twins.insert(value, (Weight::Refusal, twin));
            }
            let (Constant::String(text), Some(value)) = (constant, Value::constant(position))
            else {
                continue;
            };
            if let Some(twin) = undressed(text).and_then(|bare| table.find(Key::String(bare))) {
                twins.insert(value, (Weight::Refusal, twin));
            }
            if has_names && let Some(name) = table.find(Key::Name(text)) {
                twins.extend([(name, (Weight::Doubt, value)), (value, (Weight::Doubt, name))]);
            }
            // Declared columns keep numbers and strings apart.
            if position < own
                && self.dialect != Souffle
                && let Some(number) = text.parse().ok().and_then(|it| table.find(Key::Number(it)))
            {
                twins.insert(number, (Weight::Doubt, value));
            }
        }
        twins
    }
}

/// The variables that no alternative of the rule has twice, with their places; and all its variables.
fn variables<'a>(clause: &Clause<'a>) -> (Vec<(usize, &'a str)>, HashSet<&'a str>) {
    fn add_variables<'a>(all: &[Expression<'a>], found: &mut Vec<(usize, &'a str)>) {
        for leaf in leaves(all) {
            match &leaf.form {
                Form::Variable(name) => found.push((leaf.at, name)),
                Form::Grouped(_, arguments) => add_variables(arguments, found),
                Form::Aggregate(it) => {
                    add_variables(std::slice::from_ref(&it.value), found);
                    it.body
                        .iter()
                        .for_each(|condition| add_variables(condition.arguments(), found));
                }
                _ => {}
            }
        }
    }
    let (mut candidates, mut repeated) = (clause.loosened.clone(), HashSet::new());
    for body in &clause.bodies {
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        clause.heads.iter().for_each(|head| add_variables(&head.arguments, &mut found));
        body.iter().for_each(|condition| add_variables(condition.arguments(), &mut found));
        repeated.extend(found.iter().map(|it| it.1).filter(|name| !seen.insert(*name)));
        candidates.extend(found);
    }
    candidates.retain(|(_, name)| !name.starts_with('_') && repeated.insert(*name));
    (candidates, repeated)
}

/// What is left without the spaces and quotation marks around a text, and any delimiter after it.
fn undressed(text: &str) -> Option<&str> {
    let bare = text.trim_matches(|c: char| {
        c.is_whitespace()
            || c.is_control()
            || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
    });
    let bare = bare.trim_end_matches([',', ';']);
    let inside = |mark| bare.strip_prefix(mark)?.strip_suffix(mark);
    let bare = inside('"').or_else(|| inside('\'')).unwrap_or(bare);
    (1..text.len()).contains(&bare.len()).then_some(bare)
}

fn described(key: Key) -> String {
    match key {
        Key::String(text) => format!("the string {}", quoted('"', text, '"')),
        Key::Name(text) => format!("the name {text}"),
        Key::Tagged([text, language]) => {
            format!("the literal {}@{language}", quoted('"', text, '"'))
        }
        Key::Typed([text, datatype]) => {
            format!("the literal {}^^<{datatype}>", quoted('"', text, '"'))
        }
        _ => format!("the number {}", super::print::number(key).unwrap_or_default()),
    }
}
