//! The values that facts and goals write out, which in Soufflé depend on the types of their columns.

use std::rc::Rc;

use whycert_certs::datalog::{Constant, Function, Value};

use super::assemble::Assembly;
use super::ast::{Clause, Expression, Form, NIL, Numeral};
use super::constants::{Constants, Key};
use super::fault::{Fault, fault};
use super::signature::{Kind, Shape, Signature};
use super::types::TypeId;

/// Where a value is written.
#[derive(Clone, Copy)]
pub(super) enum Site<'a> {
    /// With what to call the value in a message.
    Column(&'a Shape, usize, &'a str),
    Field(TypeId),
}

impl Site<'_> {
    fn type_id(self) -> Option<TypeId> {
        match self {
            Site::Column(shape, column, _) => shape.types.get(column).copied(),
            Site::Field(id) => Some(id),
        }
    }
}

impl Signature {
    /// Checks that a value of the kind `found` may be written there.
    fn admit(&self, site: Site, found: Kind) -> Result<(), String> {
        match site {
            Site::Column(shape, column, what) => shape.admit(column, what, found),
            Site::Field(id) if self.types.get(id).kind == found => Ok(()),
            Site::Field(id) => Err(format!(
                "this field is of the type `{}`, but has {}",
                self.types.get(id).name,
                found.noun()
            )),
        }
    }

    /// What a constant stands for where it is written.
    fn constant_at<'k>(&self, key: Key<'k>, site: Site) -> Result<Key<'k>, String> {
        let Some(id) = site.type_id() else { return Ok(key) };
        let found = match (Kind::of(key), self.types.get(id).kind) {
            (Kind::Number, wanted @ (Kind::Unsigned | Kind::Float)) => wanted,
            (Kind::Name, _) => Kind::Record,
            (found, _) => found,
        };
        self.admit(site, found)?;
        if key == Key::Name(NIL) {
            self.types.fields(id, None)?;
        }
        self.as_kind(key, found)
    }

    /// The value of a constant, or of a record of them.
    pub fn ground(
        &self,
        expression: &Expression,
        site: Site,
        constants: &mut Constants,
    ) -> Result<Value, Fault> {
        let here = |message| Fault { at: expression.at, message };
        let mut values = Vec::new();
        let key = match (&expression.form, site.type_id()) {
            (Form::Constant(constant), _) => self.constant_at(constant.into(), site),
            (&Form::Numeral(Numeral::Unsigned(number)), _) => {
                self.admit(site, Kind::Unsigned).and_then(|()| self.unsigned(number.into()))
            }
            (Form::Numeral(Numeral::MinusZero), Some(id))
                if self.types.get(id).kind == Kind::Float =>
            {
                self.float("-0")
            }
            (Form::Numeral(Numeral::MinusZero), _) => self.constant_at(Key::Number(0), site),
            (Form::Record(branch, fields), Some(id)) => {
                self.admit(site, Kind::Record).map_err(here)?;
                let types =
                    self.types.counted_fields(id, branch.as_deref(), fields.len()).map_err(here)?;
                if let Some(branch) = branch {
                    values.push(constants.value(Key::Name(branch)).map_err(here)?);
                }
                for (field, &id) in fields.iter().zip(types) {
                    values.push(self.ground(field, Site::Field(id), constants)?);
                }
                Ok(Key::Record(&values))
            }
            // An infinity or a NaN has no other spelling.
            (Form::Apply(Function::ToFloat, parts), _) => match &parts[0].form {
                Form::Constant(Constant::String(text)) => {
                    self.float(text).and_then(|it| self.constant_at(it, site))
                }
                _ => Err(NOT_GROUND.into()),
            },
            (Form::Variable(_) | Form::Wildcard, _) => {
                Err("a record in a goal has no variables; give the pattern a rule of its own"
                    .into())
            }
            _ => Err(NOT_GROUND.into()),
        };
        key.and_then(|key| constants.value(key)).map_err(here)
    }

    /// The row of an atom of constants and records.
    pub fn ground_row(
        &self,
        shape: &Shape,
        arguments: &[Expression],
        constants: &mut Constants,
    ) -> Result<Vec<Value>, Fault> {
        let value =
            |(column, it)| self.ground(it, Site::Column(shape, column, "this fact's"), constants);
        arguments.iter().enumerate().map(value).collect()
    }
}

const NOT_GROUND: &str = "a goal's arguments are constants, variables or `_`";

impl Assembly<'_> {
    /// Gives the stored facts the types of their columns, and stores those among the clauses.
    pub(super) fn settle_facts(
        &mut self,
        clauses: &mut Vec<(u32, Clause)>,
        signature: &Signature,
    ) -> Result<(), Fault> {
        for (relation, shape) in
            signature.shapes.iter().enumerate().filter(|it| it.1.columns.is_some())
        {
            for cell in 0..self.given[relation].cells.len() {
                let given = &self.given[relation];
                let Some(key) = self.constants.key(given.cells[cell]) else { continue };
                let site = Site::Column(shape, cell % shape.arity, "this fact's");
                let at = self.start_of(given.statements[cell / shape.arity]);
                let typed =
                    signature.constant_at(key, site).or_else(|message| fault(at, message))?;
                if typed != key {
                    let typed = Constant::from(typed);
                    self.given[relation].cells[cell] = self
                        .constants
                        .value((&typed).into())
                        .or_else(|message| fault(at, message))?;
                }
            }
        }
        for (statement, clause) in &*clauses {
            let Some(fact) = clause.ground_fact() else { continue };
            let shape = signature.shape(fact.relation);
            let given = &mut self.given[fact.relation];
            given.cells.extend(signature.ground_row(
                shape,
                &fact.arguments,
                &mut self.constants,
            )?);
            given.statements.push(*statement);
        }
        clauses.retain(|it| it.1.ground_fact().is_none());
        Ok(())
    }

    /// A value of the program's text as it could be written.
    pub(super) fn expression<'a>(&self, value: Value, at: usize) -> Option<Expression<'a>> {
        let form = match self.constants.key(value)? {
            Key::Record(fields) => {
                let (branch, fields) =
                    super::nested::branch_of(fields, |it| self.constants.key(it));
                let fields = fields.iter().map(|&it| self.expression(it, at));
                Form::Record(branch.map(Rc::from), fields.collect::<Option<_>>()?)
            }
            key => Form::Constant(key.into()),
        };
        Some(Expression { at, form })
    }
}
