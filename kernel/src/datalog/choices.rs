//! The values that a model lists for the functions which the program leaves open.

use whycert_certs::datalog::{Choice, Value};

use super::database::Database;
use crate::failure::{Cause, Culprit, Result};

impl Database<'_> {
    /// Each table that has a row is allowed: the model covers its `fault` and has no fact of it.
    pub fn check_choices(&self) -> Result<()> {
        for &Choice { table, fault, .. } in &self.theory.program.choices {
            let fault = fault.map(|it| self.relation(it));
            let is_allowed = fault.is_none_or(|it| it.is_whole && it.table.len() == 0);
            if !is_allowed && self.relation(table).table.len() > 0 {
                return Err(Cause::ChoiceNotAllowed.blaming(Culprit::Relation(table)));
            }
        }
        Ok(())
    }

    /// The value of the function that the first argument names, if just one is listed at the others.
    pub fn chosen(&self, arguments: &[Value]) -> Option<Value> {
        let (program, (name, key)) = (self.theory.program, arguments.split_first()?);
        let id = program.choices.iter().find(|it| it.name == *name)?.table;
        let table = &self.relation(id).table;
        (program.relations[id].arity as usize == key.len() + 1).then_some(())?;
        let rows = table.rows_with(key.iter().copied());
        (rows.len() == 1).then(|| table.cell(rows.start, key.len()))
    }
}
