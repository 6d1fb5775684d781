//! Soufflé's check of subtypes in a rule.
//!
//! A value has every type that a positive atom, an `as` or a comparison gives it. These must
//! overlap, and their overlap must lie within the type of each column of the head that gets the
//! value. A field of a record or branch gives its type too. Constants and the results of functions fit any type of their kind.

use hashbrown::HashMap;

use super::ast::{Atom, Clause, Condition, Conjunction, Expression, Form, leaves, leaves_of};
use super::fault::{Fault, fault};
use super::signature::Signature;
use super::types::TypeId;

/// A position in [`Inference::values`].
type ValueId = usize;

type Scope<'a> = HashMap<&'a str, ValueId>;

#[derive(Clone)]
enum Known {
    Nothing,
    /// The value is of one of these types, which ascend. The name is for messages.
    Within(Vec<TypeId>, String),
    SameAs(ValueId),
}

struct Inference<'s> {
    signature: &'s Signature,
    values: Vec<Known>,
    /// Each record with its place and its fields.
    records: Vec<(ValueId, usize, Vec<ValueId>)>,
}

pub(super) fn check_subtypes(clause: &Clause, signature: &Signature) -> Result<(), Fault> {
    for body in &clause.bodies {
        for head in &clause.heads {
            let mut inference = Inference { signature, values: Vec::new(), records: Vec::new() };
            let scope = inference.body(body, Scope::new(), &head.arguments)?;
            inference.head(head, &scope)?;
        }
    }
    Ok(())
}

impl Inference<'_> {
    fn head<'a>(&mut self, head: &Atom<'a>, scope: &Scope<'a>) -> Result<(), Fault> {
        let (shape, types) = (self.signature.shape(head.relation), &self.signature.types);
        let values = head.arguments.iter().map(|argument| self.value(argument, scope));
        let values = values.collect::<Result<Vec<_>, _>>()?;
        for ((&value, argument), &id) in values.iter().zip(&head.arguments).zip(&shape.types) {
            if types.get(id).structure.is_some() {
                self.narrow(value, self.of_type(id), argument.at)?;
            }
        }
        while self.narrow_a_record()? {}
        for ((value, argument), &wanted) in
            values.into_iter().zip(&head.arguments).zip(&shape.types)
        {
            let wanted = types.get(wanted);
            if let Known::Within(members, name) = &self.values[self.root(value)]
                && !members.iter().all(|&it| types.is_within(it, &wanted.members))
            {
                let (relation, wanted) = (&shape.name, &wanted.name);
                let cause =
                    format!("this is of the type `{name}`, but `{relation}` takes `{wanted}` here");
                return fault(argument.at, format!("{cause}; convert it with `as`"));
            }
        }
        Ok(())
    }

    /// Takes in the conditions, in a scope that also has the variables of `results`.
    fn body<'a>(
        &mut self,
        conditions: &Conjunction<'a>,
        mut scope: Scope<'a>,
        results: &[Expression<'a>],
    ) -> Result<Scope<'a>, Fault> {
        for name in leaves_of(conditions)
            .into_iter()
            .chain(leaves(results))
            .filter_map(Expression::variable)
        {
            scope.entry(name).or_insert_with(|| self.fresh());
        }
        for condition in conditions {
            let values = condition.arguments().iter().map(|it| self.value(it, &scope));
            let values = values.collect::<Result<Vec<_>, _>>()?;
            match &**condition {
                Condition::Holds(atom) => {
                    let columns =
                        atom.arguments.iter().zip(&self.signature.shape(atom.relation).types);
                    for (value, (argument, &column)) in values.into_iter().zip(columns) {
                        self.narrow(value, self.of_type(column), argument.at)?;
                    }
                }
                Condition::Lacks(_) => {}
                Condition::Equal(sides) | Condition::Test(_, sides) => {
                    let (left, right) = (self.root(values[0]), self.root(values[1]));
                    if left != right {
                        let known = std::mem::replace(&mut self.values[right], Known::SameAs(left));
                        self.narrow(left, known, sides[0].at)?;
                    }
                }
            }
        }
        Ok(scope)
    }

    fn value<'a>(
        &mut self,
        expression: &Expression<'a>,
        scope: &Scope<'a>,
    ) -> Result<ValueId, Fault> {
        let parts = expression.parts().iter().map(|part| self.value(part, scope));
        let parts = parts.collect::<Result<Vec<_>, _>>()?;
        match &expression.form {
            Form::Record(None, _) => {
                let record = self.fresh();
                self.records.push((record, expression.at, parts));
                Ok(record)
            }
            Form::Record(Some(branch), _) => {
                let types = &self.signature.types;
                let fields = types.of_branch(branch).and_then(|id| types.fields(id, Some(branch)));
                self.narrow_fields(&parts, fields.unwrap_or_default(), expression.at)?;
                Ok(self.fresh())
            }
            Form::Variable(name) => Ok(scope[name]),
            Form::Cast(_, name) => {
                self.values.push(self.of_type(self.signature.types.known(name, expression.at)?));
                Ok(self.values.len() - 1)
            }
            Form::Aggregate(it) => {
                // The variables of its value are its own.
                let mut outer = scope.clone();
                for name in leaves([&it.value]).into_iter().filter_map(Expression::variable) {
                    outer.remove(name);
                }
                let inner = self.body(&it.body, outer, std::slice::from_ref(&it.value))?;
                self.value(&it.value, &inner)
            }
            _ => Ok(self.fresh()),
        }
    }

    /// Narrows the fields of one record whose type is known, if one is left.
    fn narrow_a_record(&mut self) -> Result<bool, Fault> {
        let types = &self.signature.types;
        let typed = self.records.iter().enumerate().rev().find_map(|(position, it)| {
            let Known::Within(members, _) = &self.values[self.root(it.0)] else { return None };
            Some((position, types.fields(*members.first()?, None).ok()?))
        });
        let Some((position, field_types)) = typed else { return Ok(false) };
        let (_, at, fields) = self.records.swap_remove(position);
        self.narrow_fields(&fields, field_types, at).map(|()| true)
    }

    fn narrow_fields(
        &mut self,
        fields: &[ValueId],
        types: &[TypeId],
        at: usize,
    ) -> Result<(), Fault> {
        fields
            .iter()
            .zip(types)
            .try_for_each(|(&field, &id)| self.narrow(field, self.of_type(id), at))
    }

    fn fresh(&mut self) -> ValueId {
        self.values.push(Known::Nothing);
        self.values.len() - 1
    }

    fn of_type(&self, id: TypeId) -> Known {
        let it = self.signature.types.get(id);
        Known::Within(it.members.clone(), it.name.clone())
    }

    fn root(&self, mut value: ValueId) -> ValueId {
        while let Known::SameAs(other) = self.values[value] {
            value = other;
        }
        value
    }

    fn narrow(&mut self, value: ValueId, more: Known, at: usize) -> Result<(), Fault> {
        let (value, types) = (self.root(value), &self.signature.types);
        self.values[value] = match (&self.values[value], more) {
            (Known::Within(old, old_name), Known::Within(new, new_name)) => {
                let mut both: Vec<_> =
                    old.iter().filter(|&&it| types.is_within(it, &new)).collect();
                let name =
                    if both.len() == old.len() { old_name.clone() } else { new_name.clone() };
                both.extend(new.iter().filter(|&&it| types.is_within(it, old)));
                if both.is_empty() {
                    return fault(
                        at,
                        format!("no value is of both types `{old_name}` and `{new_name}`"),
                    );
                }
                both.sort_unstable();
                both.dedup();
                Known::Within(both.into_iter().copied().collect(), name)
            }
            (_, Known::Nothing) => return Ok(()),
            (_, more) => more,
        };
        Ok(())
    }
}
