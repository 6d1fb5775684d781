//! Takes the records in a batch apart.

use whycert_certs::datalog::{Datum, Term, Value, Variable};

use super::batch::{Batch, Selection};
use super::compile::Operand;
use crate::datalog::constants::Constants;

/// A record that is known, against a pattern of its fields.
pub(super) struct Unpacking {
    record: Operand,
    arity: usize,
    /// The fields that must have a known value.
    checks: Vec<(usize, Operand)>,
    /// The pairs of fields that must agree.
    repeats: Vec<(usize, usize)>,
    /// The fields that become new columns.
    binds: Vec<usize>,
}

impl Unpacking {
    /// `known` gives the operand of a bound term. Adds the variables of the new columns to `new`.
    pub fn new(
        record: Operand,
        fields: &[Term],
        known: impl Fn(Term) -> Option<Operand>,
        is_needed: impl Fn(Variable) -> bool,
        new: &mut Vec<Variable>,
    ) -> Unpacking {
        let (mut checks, mut repeats, mut binds) = (Vec::new(), Vec::new(), Vec::new());
        for (field, &term) in fields.iter().enumerate() {
            match (known(term), fields[..field].iter().position(|&it| it == term), term) {
                (Some(operand), ..) => checks.push((field, operand)),
                (_, Some(earlier), _) => repeats.push((earlier, field)),
                (_, _, Term::Variable(variable)) if is_needed(variable) => {
                    binds.push(field);
                    new.push(variable);
                }
                _ => {}
            }
        }
        Unpacking { record, arity: fields.len(), checks, repeats, binds }
    }

    /// Selects the solutions whose record fits, each with that record.
    pub fn select(&self, constants: &Constants, batch: &Batch, selection: &mut Selection) {
        selection.keep((0..batch.count).map(|at| {
            let record = batch.value(self.record, at);
            let fits = matches!(constants.datum(record), Datum::Record(fields)
                if fields.len() == self.arity
                    && self.checks.iter().all(|&(field, it)| fields[field] == batch.value(it, at))
                    && self.repeats.iter().all(|&(a, b)| fields[a] == fields[b]));
            (record.0, fits)
        }));
    }

    /// Appends the new columns.
    pub fn gather(&self, constants: &Constants, selection: &Selection, cells: &mut Vec<Value>) {
        for &field in &self.binds {
            let records = selection.items().iter().filter_map(|&it| constants.get(Value(it)));
            cells.extend(records.map(|record| record.fields()[field]));
        }
    }
}
