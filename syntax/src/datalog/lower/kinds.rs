//! Infers the kind of each variable and constant in a rule of Soufflé's.
//!
//! Terms that must be of one kind form a class, which has the kinds that all their uses allow. A
//! class of records also has a type, once a column or a branch gives it one, and hands the types of
//! its fields on. Of several kinds that are left, the first of [`ORDER`] is taken, as in Soufflé.

use hashbrown::HashMap;
use whycert_certs::datalog::{Atom, Fold, Function, Literal, Rule, Term, Test};

use super::{Cast, Lowering, Written};
use crate::datalog::ast::{Expression, NIL, Numeral};
use crate::datalog::constants::Key;
use crate::datalog::fault::{Fault, fault};
use crate::datalog::signature::Kind::{self, Float, Name, Number, Record, Symbol, Unsigned};
use crate::datalog::types::TypeId;

/// A branch's tag is the only name.
const ORDER: [Kind; 6] = [Number, Unsigned, Float, Symbol, Record, Name];

/// A set of kinds.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Allowed(u8);

const ANY: Allowed = Allowed::of(&ORDER);
const INTEGERS: Allowed = Allowed::of(&[Number, Unsigned]);
const NUMBERS: Allowed = Allowed::of(&[Number, Unsigned, Float]);
const ORDERED: Allowed = Allowed::of(&[Number, Unsigned, Float, Symbol]);

impl Allowed {
    const fn of(kinds: &[Kind]) -> Allowed {
        match kinds {
            [] => Allowed(0),
            [first, rest @ ..] => Allowed(1 << *first as u8 | Allowed::of(rest).0),
        }
    }

    fn first(self) -> Kind {
        ORDER.into_iter().find(|&it| self.0 & Allowed::from(it).0 != 0).unwrap_or(Number)
    }
}

impl From<Kind> for Allowed {
    fn from(kind: Kind) -> Allowed {
        Allowed::of(&[kind])
    }
}

/// The kinds of a rule's terms. A rule with no declarations has none.
#[derive(Default)]
pub(super) struct Kinds {
    variables: Vec<Kind>,
    constants: Vec<Kind>,
}

impl Kinds {
    pub fn of(&self, term: Term) -> Option<Kind> {
        match term {
            Term::Variable(variable) => self.variables.get(variable as usize).copied(),
            Term::Value(value) => self.constants.get(value.0 as usize).copied(),
            Term::Any => None,
        }
    }
}

#[derive(Clone, Copy)]
struct Class {
    /// Itself, or a member that is nearer to the one that has the class's `allowed` and `structure`.
    parent: usize,
    allowed: Allowed,
    structure: Option<TypeId>,
}

struct Inference<'r, 'a, 'x> {
    rule: &'r Lowering<'a, 'x>,
    /// For the variables, and then the constants.
    classes: Vec<Class>,
    /// How many classes have been merged or given a type.
    changes: usize,
}

impl<'a> Lowering<'a, '_> {
    pub(super) fn infer_kinds(&mut self, rule: &Rule) -> Result<Kinds, Fault> {
        self.allowance.spend(
            self.records.len().pow(2) / 64 + self.casts.len() * rule.body.len() / 64,
            self.at,
        )?;
        let constants = self.written.iter().map(|it| match it.0 {
            Written::Constant(Key::Name(NIL)) => Record.into(),
            Written::Constant(key) if key.integer().is_some() => NUMBERS,
            Written::Constant(key) => Kind::of(key).into(),
            Written::Numeral(Numeral::Unsigned(_)) => Unsigned.into(),
            Written::Numeral(Numeral::One) => Number.into(),
            Written::Numeral(Numeral::Zero) => Allowed::of(&[Number, Float]),
            Written::Numeral(Numeral::MinusZero) => NUMBERS,
            Written::Numeral(Numeral::AllOnes) => INTEGERS,
        });
        let all = self.slots.iter().map(|_| ANY).chain(constants).enumerate();
        let classes = all.map(|(parent, allowed)| Class { parent, allowed, structure: None });
        let mut it = Inference { rule: self, classes: classes.collect(), changes: 0 };
        let typed = it.body(&rule.body).and_then(|()| it.atom(&rule.head));
        typed.or_else(|message| fault(self.at, message))?;
        it.casts_and_records()?;
        let mut variables: Vec<_> =
            (0..it.classes.len()).map(|at| it.class_at(at).allowed.first()).collect();
        Ok(Kinds { constants: variables.split_off(self.slots.len()), variables })
    }

    /// The casts that were lowered as conversions, and convert nothing.
    pub(super) fn casts_that_keep(&self, kinds: &Kinds) -> Vec<&'a Expression<'a>> {
        let keeps =
            |it: &&Cast| it.operand != it.result && kinds.of(it.operand) == kinds.of(it.result);
        self.casts.iter().filter(keeps).map(|it| it.expression).collect()
    }

    /// The name of what a `Compute` with `Function::Chosen` calls.
    pub(super) fn called(&self, arguments: &[Term]) -> &'a str {
        match self.written_as(arguments[0]) {
            Some(Written::Constant(name)) => name.text(),
            _ => "",
        }
    }

    /// Whether this equation stands for a conversion.
    pub(super) fn is_cast(&self, result: Term, operand: Term) -> bool {
        self.casts.iter().any(|it| (it.result, it.operand) == (result, operand))
    }
}

impl Inference<'_, '_, '_> {
    fn body(&mut self, literals: &[Literal]) -> Result<(), String> {
        literals.iter().try_for_each(|literal| match *literal {
            Literal::Holds(ref atom) | Literal::Lacks(ref atom) => self.atom(atom),
            Literal::Equal(a, b) if self.rule.is_cast(a, b) => Ok(()),
            Literal::Equal(a, b) | Literal::Test(Test::NotEqual, a, b) => {
                self.unify(a, b, "a comparison")
            }
            Literal::Test(Test::Less | Test::LessOrEqual, a, b) => {
                self.alike(&[a, b], ORDERED, "a comparison")
            }
            Literal::Test(_, a, b) => self.alike(&[a, b], Symbol.into(), "the test"),
            Literal::Compute { function, ref arguments, result } => {
                self.function(function, arguments, result)
            }
            Literal::Aggregate(ref it) => {
                self.body(&it.body)?;
                match it.fold {
                    Fold::Mean => self.require(it.value, Float.into(), "a mean")?,
                    Fold::Sum => self.require(it.value, NUMBERS, "a sum")?,
                    _ => self.require(it.value, ORDERED, "an aggregate")?,
                }
                self.unify(it.value, it.result, "a comparison")
            }
        })
    }

    fn function(
        &mut self,
        function: Function,
        arguments: &[Term],
        result: Term,
    ) -> Result<(), String> {
        use Function::{
            Add, Concat, Divide, Length, Max, Min, Multiply, Power, Range, Substring, Subtract,
            ToFloat, ToNumber, ToString, ToUnsigned,
        };
        let [number, symbol] = [Number, Symbol].map(Allowed::from);
        let (takes, gives): (&[Allowed], _) = match function {
            Function::Record => return Ok(()),
            Function::Chosen => return self.call(arguments, result),
            Concat => (&[symbol, symbol], Symbol),
            Length => (&[symbol], Number),
            Substring => (&[symbol, number, number], Symbol),
            ToString => (&[ORDERED], Symbol),
            ToNumber => (&[ORDERED], Number),
            ToUnsigned => (&[ORDERED], Unsigned),
            ToFloat => (&[ORDERED], Float),
            _ => {
                let allowed = match function {
                    Add | Min | Max => ORDERED,
                    Subtract | Multiply | Divide | Power | Range => NUMBERS,
                    _ => INTEGERS,
                };
                self.alike(arguments, allowed, "an operation")?;
                return self.unify(arguments[0], result, "a comparison");
            }
        };
        for (&argument, &allowed) in arguments.iter().zip(takes) {
            self.require(argument, allowed, "an operation")?;
        }
        self.require(result, gives.into(), "a comparison")
    }

    /// A functor has the types that it is declared with. `ord` and `autoinc` give numbers.
    fn call(&mut self, arguments: &[Term], result: Term) -> Result<(), String> {
        let name = self.rule.called(arguments);
        if !name.starts_with('@') {
            return self.require(result, Number.into(), "a comparison");
        }
        let (takes, gives) = self.rule.signature.functor(name, arguments.len() - 1)?;
        for (&argument, id) in arguments[1..].iter().zip(takes) {
            self.give_type(argument, id, &format!("`{name}`"))?;
        }
        self.give_type(result, gives, "a comparison")
    }

    fn atom(&mut self, atom: &Atom) -> Result<(), String> {
        let shape = self.rule.signature.shape(atom.relation);
        for (column, (&term, &id)) in atom.terms.iter().zip(&shape.types).enumerate() {
            if term != Term::Any {
                self.give_type(term, id, "a column").or_else(|message| {
                    shape.admit(
                        column,
                        &self.rule.describe(term),
                        self.class(term).allowed.first(),
                    )?;
                    Err(message)
                })?;
            }
        }
        Ok(())
    }

    fn casts_and_records(&mut self) -> Result<(), Fault> {
        let Lowering { casts, records, signature, .. } = self.rule;
        for it in casts {
            self.give_type(it.result, it.target, "`as`")
                .or_else(|message| fault(it.expression.at, message))?;
        }
        for it in records {
            let typed = match it.branch {
                Some(branch) => signature
                    .types
                    .of_branch(branch)
                    .and_then(|id| self.give_type(it.result, id, "a branch")),
                None => self.require(it.result, Record.into(), "a record"),
            };
            typed.or_else(|message| fault(it.at, message))?;
        }
        self.fields()?;
        for it in casts {
            let [from, to] = [it.operand, it.result].map(|it| self.class(it).allowed);
            let is_number = |it: Allowed| it.0 & !NUMBERS.0 == 0;
            if !is_number(from) || !is_number(to) {
                self.unify(it.result, it.operand, "`as`")
                    .or_else(|message| fault(it.expression.at, message))?;
            }
        }
        self.fields()?;
        for (position, &(written, at)) in self.rule.written.iter().enumerate() {
            if let (Written::Constant(Key::Name(NIL)), Some(id)) =
                (written, self.class_at(self.rule.slots.len() + position).structure)
            {
                signature.types.fields(id, None).or_else(|message| fault(at, message))?;
            }
        }
        Ok(())
    }

    /// Gives the fields of records their types, or else those of an equal record's fields.
    fn fields(&mut self) -> Result<(), Fault> {
        let Lowering { records, signature, .. } = self.rule;
        loop {
            let (before, mut firsts) = (self.changes, HashMap::new());
            // The outer ones were met last.
            for it in records.iter().rev() {
                let class = self.class(it.result);
                let first = &firsts.entry(class.parent).or_insert(it).fields;
                let typed = match class.structure {
                    Some(id) => signature
                        .types
                        .counted_fields(id, it.branch, it.fields.len())
                        .and_then(|types| {
                            it.fields.iter().zip(types).try_for_each(|(&field, &id)| {
                                self.give_type(field, id, "this field")
                            })
                        }),
                    None if first.len() != it.fields.len() => {
                        Err("these records differ in their numbers of fields".into())
                    }
                    None => first
                        .iter()
                        .zip(&it.fields)
                        .try_for_each(|(&a, &b)| self.unify(a, b, "this field")),
                };
                typed.or_else(|message| fault(it.at, message))?;
            }
            if self.changes == before {
                return Ok(());
            }
        }
    }

    fn class(&mut self, term: Term) -> Class {
        self.class_at(match term {
            Term::Variable(variable) => variable as usize,
            Term::Value(value) => self.rule.slots.len() + value.0 as usize,
            Term::Any => unreachable!("only a negated atom has it"),
        })
    }

    fn class_at(&mut self, mut member: usize) -> Class {
        while self.classes[member].parent != member {
            self.classes[member].parent = self.classes[self.classes[member].parent].parent;
            member = self.classes[member].parent;
        }
        self.classes[member]
    }

    fn require(&mut self, term: Term, allowed: Allowed, user: &str) -> Result<(), String> {
        let class = self.class(term);
        if class.allowed.0 & allowed.0 == 0 {
            let [wanted, found] = [allowed, class.allowed].map(|it| it.first().noun());
            return Err(format!(
                "{user} needs {wanted}, but {} is {found}",
                self.rule.describe(term)
            ));
        }
        self.classes[class.parent].allowed.0 &= allowed.0;
        Ok(())
    }

    fn give_type(&mut self, term: Term, id: TypeId, user: &str) -> Result<(), String> {
        let types = &self.rule.signature.types;
        self.require(term, types.get(id).kind.into(), user)?;
        let class = self.class(term);
        match (class.structure, types.get(id).structure) {
            (Some(found), Some(wanted)) if found != wanted => {
                let [wanted, found] = [wanted, found].map(|it| &types.get(it).name);
                let what = self.rule.describe(term);
                return Err(format!(
                    "{user} needs the type `{wanted}`, but {what} is of `{found}`"
                ));
            }
            (None, Some(wanted)) => {
                self.classes[class.parent].structure = Some(wanted);
                self.changes += 1;
            }
            _ => {}
        }
        Ok(())
    }

    fn unify(&mut self, left: Term, right: Term, user: &str) -> Result<(), String> {
        let class = self.class(left);
        self.require(right, class.allowed, user)?;
        class.structure.map_or(Ok(()), |id| self.give_type(right, id, user))?;
        let root = self.class(right).parent;
        self.changes += usize::from(root != class.parent);
        self.classes[class.parent].parent = root;
        Ok(())
    }

    /// The terms are of one kind, which is among the `allowed`.
    fn alike(&mut self, terms: &[Term], allowed: Allowed, user: &str) -> Result<(), String> {
        self.require(terms[0], allowed, user)?;
        terms[1..].iter().try_for_each(|&it| self.unify(terms[0], it, user))
    }
}
