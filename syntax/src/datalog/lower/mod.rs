//! Turns a clause into rules: one for each head and each alternative of the body.

mod aggregate;
mod floats;
mod kinds;
pub(super) mod order;
mod overloads;
mod untyped;

pub(super) use untyped::makes_floats;

use hashbrown::HashMap;
use whycert_certs::AxiomId;
use whycert_certs::datalog::{Atom, Function, Literal, MAX_VARIABLES, Rule, Term, Value, Variable};

use super::Dialect;
use super::ast::{
    self, Clause, Condition, Conjunction, Expression, Form, Numeral, leaves, leaves_of,
};
use super::constants::{Constants, Key};
use super::fault::{Allowance, Fault, fault};
use super::signature::Signature;
use super::types::TypeId;

/// For each variable of a rule: its name, `_` for a wildcard, or nothing for a temporary.
pub(super) type Names = Vec<Box<str>>;

type Scope<'a> = HashMap<&'a str, Variable>;

/// One of the rules of a clause.
pub(super) struct Lowered {
    pub rule: Rule,
    pub names: Names,
    /// Whether it is Soufflé's, and its result may depend on how -0 or NaN is equated.
    pub equates_floats: bool,
    /// If a `min` or `max` has a witness and another named variable, by which Soufflé would group it.
    pub regrouping: Option<Fault>,
}

/// The rules of a clause, with `clause` left at 0.
pub(super) fn lower(
    clause: &Clause,
    signature: &Signature,
    constants: &mut Constants,
    allowance: &mut Allowance,
) -> Result<Vec<Lowered>, Fault> {
    let mut rules = Vec::new();
    for head in &clause.heads {
        for conditions in &clause.bodies {
            let at = clause.span.start;
            allowance.spend(4 + conditions.len(), at)?;
            let mut plain_casts = Vec::new();
            // A cast that turns out to convert nothing must leave no trace, which takes a second try.
            rules.push(loop {
                let mut lowering = Lowering::new(at, signature, allowance, &plain_casts);
                let mut rule = lowering.rule(head, conditions)?;
                let kinds = match signature.dialect {
                    Dialect::Souffle => lowering.infer_kinds(&rule)?,
                    _ => lowering.check_untyped(&mut rule).map(|()| Default::default())?,
                };
                let found = lowering.casts_that_keep(&kinds);
                if found.is_empty() {
                    break lowering.finish(rule, kinds, constants)?;
                }
                plain_casts.extend(found);
            });
        }
    }
    Ok(rules)
}

struct Slot<'a> {
    name: &'a str,
    at: usize,
    in_aggregate: bool,
}

/// A constant as it is written. Its value waits until its kind is known.
#[derive(Clone, Copy)]
enum Written<'a> {
    Constant(Key<'a>),
    Numeral(Numeral),
}

/// `result = [fields]` or `result = $branch(fields)`
struct Record<'a> {
    at: usize,
    branch: Option<&'a str>,
    fields: Vec<Term>,
    result: Term,
}

/// `result = as(operand, target)`. The terms are one if it is known to convert nothing; else an
/// `Equal` of them stands for the conversion.
struct Cast<'a> {
    expression: &'a Expression<'a>,
    operand: Term,
    result: Term,
    target: TypeId,
}

/// The making of one rule. Until it is finished, its values are positions in `written`.
struct Lowering<'a, 'x> {
    at: usize,
    signature: &'x Signature,
    allowance: &'x mut Allowance,
    /// By variable, in the order in which they were met.
    slots: Vec<Slot<'a>>,
    /// Each with its place.
    written: Vec<(Written<'a>, usize)>,
    records: Vec<Record<'a>>,
    casts: Vec<Cast<'a>>,
    plain_casts: &'x [&'a Expression<'a>],
    /// The rule's body, and that of each aggregate so far.
    bodies: Vec<&'a Conjunction<'a>>,
    /// How many aggregates are open.
    depth: usize,
    has_float_equality: bool,
    /// A variable of an aggregate with a witness that is neither one nor in its value, and its place.
    beside_witness: Option<(usize, &'a str)>,
}

/// The body of a rule or of an aggregate, with its literals still in source order.
struct Body<'a> {
    conditions: &'a Conjunction<'a>,
    /// The variables that are bound outside.
    outer: Scope<'a>,
    /// Those and its own.
    scope: Scope<'a>,
    literals: Vec<Literal>,
    /// While the argument of a head that may hold Nemo's aggregate is lowered: its group.
    group: Option<aggregate::Group<'a>>,
}

impl<'a, 'x> Lowering<'a, 'x> {
    fn new(
        at: usize,
        signature: &'x Signature,
        allowance: &'x mut Allowance,
        plain_casts: &'x [&'a Expression<'a>],
    ) -> Self {
        let (slots, written, records, casts, bodies) = Default::default();
        Lowering {
            at,
            signature,
            allowance,
            slots,
            written,
            records,
            casts,
            plain_casts,
            bodies,
            depth: 0,
            has_float_equality: false,
            beside_witness: None,
        }
    }

    fn rule(
        &mut self,
        head: &'a ast::Atom<'a>,
        conditions: &'a Conjunction<'a>,
    ) -> Result<Rule, Fault> {
        let mut body = self.body(conditions, Scope::new(), &head.arguments)?;
        let head = self.head(&mut body, head)?;
        let body = self.order(body.literals, &[], &head.terms)?;
        Ok(Rule { clause: AxiomId(0), head, body, variables: 0, locals: 0 })
    }

    /// Gives the functions and constants their kinds, and the variables their numbers.
    fn finish(
        mut self,
        mut rule: Rule,
        kinds: kinds::Kinds,
        constants: &mut Constants,
    ) -> Result<Lowered, Fault> {
        if self.signature.dialect == Dialect::Souffle {
            rule.body = self.resolve_overloads(rule.body, &[], &kinds)?;
        }
        let mut values = Vec::new();
        for (position, &(written, at)) in (0..).zip(&self.written) {
            let key = self.key(written, kinds.of(Term::Value(Value(position))));
            values.push(key.and_then(|it| constants.value(it)).or_else(|it| fault(at, it))?);
        }
        rule.each_id(&mut |_| {}, &mut |it| *it = values[it.0 as usize]);
        let names = self.renumber(&mut rule);
        let regrouping = self.beside_witness.map(|(at, name)| {
            let cause = format!(
                "beside a witness, Soufflé takes the least or greatest for each `{name}` apart"
            );
            Fault {
                at,
                message: format!(
                    "{cause}; write `_` for it, or put the body in a relation of its own"
                ),
            }
        });
        Ok(Lowered { rule, names, equates_floats: self.has_float_equality, regrouping })
    }

    /// Lowers the conditions, in a scope that also has the variables of `results`.
    fn body(
        &mut self,
        conditions: &'a Conjunction<'a>,
        outer: Scope<'a>,
        results: &'a [Expression<'a>],
    ) -> Result<Body<'a>, Fault> {
        self.bodies.push(conditions);
        let scope = outer.clone();
        let mut body = Body { conditions, outer, scope, literals: Vec::new(), group: None };
        for leaf in leaves_of(conditions).into_iter().chain(leaves(results)) {
            if let Some(name) = leaf.variable().filter(|name| !body.scope.contains_key(name)) {
                body.scope.insert(name, self.fresh(name, leaf.at)?);
            }
        }
        for condition in conditions {
            self.condition(&mut body, condition)?;
        }
        Ok(body)
    }

    fn condition(&mut self, body: &mut Body<'a>, it: &'a Condition<'a>) -> Result<(), Fault> {
        let literal = match it {
            Condition::Holds(atom) => Literal::Holds(Atom {
                relation: atom.relation,
                terms: self.terms(body, &atom.arguments)?,
            }),
            Condition::Lacks(atom) => {
                let term = |argument: &'a Expression| match argument.form {
                    Form::Wildcard => Ok(Term::Any),
                    _ => self.term(body, argument),
                };
                let terms = atom.arguments.iter().map(term).collect::<Result<_, _>>()?;
                Literal::Lacks(Atom { relation: atom.relation, terms })
            }
            Condition::Test(test, [left, right]) => {
                Literal::Test(*test, self.term(body, left)?, self.term(body, right)?)
            }
            Condition::Equal([left, right]) => {
                let is_plain = |it: &Expression| {
                    matches!(it.form, Form::Variable(_) | Form::Constant(_) | Form::Numeral(_))
                };
                let swap = is_plain(right) && !is_plain(left);
                let (plain, other) = if swap { (right, left) } else { (left, right) };
                let result = self.term(body, plain)?;
                return self.equate(body, result, other);
            }
        };
        body.literals.push(literal);
        Ok(())
    }

    fn terms(
        &mut self,
        body: &mut Body<'a>,
        all: &'a [Expression<'a>],
    ) -> Result<Vec<Term>, Fault> {
        all.iter().map(|expression| self.term(body, expression)).collect()
    }

    /// A term that has the expression's value, given the literals that this adds.
    fn term(&mut self, body: &mut Body<'a>, expression: &'a Expression<'a>) -> Result<Term, Fault> {
        let at = expression.at;
        self.allowance.spend(1, at)?;
        match &expression.form {
            Form::Variable(name) => match body.scope.get(name) {
                Some(&variable) => Ok(Term::Variable(variable)),
                None => order::unbound(name, at),
            },
            Form::Wildcard => self.fresh("_", at).map(Term::Variable),
            Form::Constant(constant) => self.constant(Written::Constant(constant.into()), at),
            Form::Numeral(numeral) => self.constant(Written::Numeral(*numeral), at),
            Form::Cast(value, name) => {
                let (operand, target) =
                    (self.term(body, value)?, self.signature.types.known(name, at)?);
                let mut result = operand;
                // A constant is read as one of the type.
                if matches!(operand, Term::Variable(_))
                    && !self.plain_casts.iter().any(|&it| std::ptr::eq(it, expression))
                {
                    result = Term::Variable(self.fresh("", at)?);
                    body.literals.push(Literal::Equal(result, operand));
                }
                self.allowance.spend(self.plain_casts.len() / 8, at)?;
                self.casts.push(Cast { expression, operand, result, target });
                Ok(result)
            }
            _ => {
                let result = Term::Variable(self.fresh("", at)?);
                self.equate(body, result, expression).map(|()| result)
            }
        }
    }

    /// Adds literals that make `result` the expression's value.
    fn equate(
        &mut self,
        body: &mut Body<'a>,
        result: Term,
        expression: &'a Expression<'a>,
    ) -> Result<(), Fault> {
        let literal = match &expression.form {
            Form::Apply(function, arguments) => Literal::Compute {
                function: *function,
                arguments: self.terms(body, arguments)?,
                result,
            },
            Form::Record(branch, fields) => {
                let (at, branch) = (expression.at, branch.as_deref());
                let tag = branch
                    .map(|it| self.constant(Written::Constant(Key::Name(it)), at))
                    .transpose()?;
                let fields = self.terms(body, fields)?;
                let arguments = tag.into_iter().chain(fields.iter().copied()).collect();
                self.records.push(Record { at, branch, fields, result });
                Literal::Compute { function: Function::Record, arguments, result }
            }
            Form::Absolute(operand) if self.signature.has_floats => Literal::Compute {
                function: Function::Absolute,
                arguments: vec![self.term(body, operand)?],
                result,
            },
            Form::Absolute(operand) => {
                let operand = self.term(body, operand)?;
                let negative = Term::Variable(self.fresh("", expression.at)?);
                let arguments =
                    vec![self.constant(Written::Constant(Key::Number(0)), expression.at)?, operand];
                let function = Function::Subtract;
                body.literals.push(Literal::Compute { function, arguments, result: negative });
                Literal::Compute {
                    function: Function::Max,
                    arguments: vec![operand, negative],
                    result,
                }
            }
            Form::Aggregate(aggregate) => return self.aggregate(body, result, aggregate),
            Form::Grouped(fold, arguments) => {
                return self.grouped(body, result, (expression.at, *fold), arguments);
            }
            _ => Literal::Equal(result, self.term(body, expression)?),
        };
        body.literals.push(literal);
        Ok(())
    }

    fn constant(&mut self, written: Written<'a>, at: usize) -> Result<Term, Fault> {
        if let Written::Constant(key) = written {
            self.allowance.spend_on_text(key.text(), at)?;
        }
        self.written.push((written, at));
        Ok(Term::Value(Value(self.written.len() as u32 - 1)))
    }

    fn written_as(&self, term: Term) -> Option<Written<'a>> {
        if let Term::Value(value) = term { Some(self.written[value.0 as usize].0) } else { None }
    }

    /// What a message calls a term.
    fn describe(&self, term: Term) -> String {
        let text = match term {
            Term::Variable(variable) => self.slots[variable as usize].name.into(),
            Term::Value(value) => match self.written[value.0 as usize].0 {
                Written::Constant(Key::String(text)) => format!("\"{text}\""),
                Written::Constant(key) => {
                    super::print::number(key).unwrap_or_else(|| key.text().into())
                }
                Written::Numeral(Numeral::Unsigned(number)) => format!("{number}u"),
                Written::Numeral(_) => String::new(),
            },
            Term::Any => "_".into(),
        };
        if text.is_empty() { "the computed value".into() } else { format!("`{text}`") }
    }

    fn fresh(&mut self, name: &'a str, at: usize) -> Result<Variable, Fault> {
        if self.slots.len() == MAX_VARIABLES {
            return fault(
                at,
                format!("a rule has at most {MAX_VARIABLES} variables and operations"),
            );
        }
        self.allowance.spend_on_text(name, at)?;
        self.slots.push(Slot { name, at, in_aggregate: self.depth > 0 });
        Ok(self.slots.len() as Variable - 1)
    }

    /// Numbers the variables of aggregates after the rule's own.
    fn renumber(&self, rule: &mut Rule) -> Names {
        let mut order: Vec<usize> = (0..self.slots.len()).collect();
        order.sort_by_key(|&old| self.slots[old].in_aggregate);
        let mut numbers = vec![0; order.len()];
        (0..).zip(&order).for_each(|(new, &old)| numbers[old] = new);
        let mut rename = |variable: &mut Variable| *variable = numbers[*variable as usize];
        order::each_in_terms(&mut rule.head.terms, &mut rename);
        order::each_variable(&mut rule.body, &mut rename);
        rule.locals = self.slots.iter().filter(|slot| slot.in_aggregate).count() as u32;
        rule.variables = order.len() as u32 - rule.locals;
        order.iter().map(|&old| self.slots[old].name.into()).collect()
    }
}
