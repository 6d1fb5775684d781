//! Source text in each dialect.

use std::collections::BTreeSet;

use super::{Atom, Choice, Clause, Dialect, Fold, Kind, Literal, Program, Term, Value};

fn joined(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    items.into_iter().collect::<Vec<_>>().join(separator)
}

impl Dialect {
    /// A whole file, with a clause a line.
    pub fn program(self, program: &Program) -> String {
        let declare = |(relation, kinds): (usize, &Vec<Kind>)| {
            let choice = program.choice.as_ref().filter(|it| it.relation == relation);
            let choice = choice.map(|it| choice_of(it, kinds.len())).unwrap_or_default();
            format!(".decl r{relation}({}){choice} .output r{relation}\n", columns("c", kinds))
        };
        let types =
            self.kinds().into_iter().filter(|_| program.values.is_some()).filter_map(type_of);
        let typed = program.relations.iter().enumerate().filter(|_| self == Dialect::Souffle);
        let clauses = program.clauses.iter().map(|it| self.clause(it) + "\n");
        types.chain(typed.map(declare)).chain(clauses).collect()
    }

    /// An atom, as in a rule or a goal.
    pub fn atom(self, atom: &Atom) -> String {
        match joined(atom.terms.iter().map(|term| self.term(term)), ", ") {
            terms if terms.is_empty() && self != Dialect::Souffle => format!("r{}", atom.relation),
            terms => format!("r{}({terms})", atom.relation),
        }
    }

    fn clause(self, clause: &Clause) -> String {
        let heads = clause.heads.iter().map(|head| self.atom(head));
        let bodies = clause.bodies.iter().map(|body| self.body(body));
        if clause.bodies == [[]] {
            joined(heads, "") + "."
        } else if self == Dialect::Clingo {
            joined(
                heads.flat_map(|head| bodies.clone().map(move |it| format!("{head} :- {it}."))),
                " ",
            )
        } else {
            format!("{} :- {} .", joined(heads, ", "), joined(bodies, "; "))
        }
    }

    fn body(self, body: &[Literal]) -> String {
        joined(body.iter().map(|literal| self.literal(literal)), ", ")
    }

    fn literal(self, literal: &Literal) -> String {
        match literal {
            Literal::Holds(atom) => self.atom(atom),
            Literal::Lacks(atom) => {
                let not = match self {
                    Dialect::Souffle => "!",
                    Dialect::Nemo => "~",
                    Dialect::Classic if atom.relation % 2 == 0 => "\\+ ",
                    Dialect::Classic | Dialect::Clingo => "not ",
                };
                format!("{not}{}", self.atom(atom))
            }
            Literal::Compare(test, a, b) => format!("{} {test} {}", self.term(a), self.term(b)),
            Literal::Assign(it, term) | Literal::Unpack(it, term) => {
                format!("{} = {}", self.variable(*it), self.term(term))
            }
            Literal::Aggregate(result, fold, term, body) => {
                let (name, term, body) = (fold.name(), self.term(term), self.body(body));
                if self == Dialect::Clingo {
                    // clingo folds over distinct tuples, and has a least and a greatest of nothing.
                    let all: BTreeSet<char> =
                        body.chars().filter(char::is_ascii_uppercase).collect();
                    let tuple =
                        joined([term].into_iter().chain(all.iter().map(char::to_string)), ",");
                    format!("{result} = #{name} {{ {tuple} : {body} }}, #inf < {result} < #sup")
                } else if *fold == Fold::Count {
                    format!("{result} = count : {{ {body} }}")
                } else {
                    format!("{result} = {name} {term} : {{ {body} }}")
                }
            }
        }
    }

    fn variable(self, variable: char) -> String {
        if self == Dialect::Nemo { format!("?{variable}") } else { variable.to_string() }
    }

    fn value(self, value: &Value) -> String {
        let float = |digits: String, suffix: &str| match value.float().unwrap_or_default() {
            it if it.is_nan() && it.is_sign_negative() => "to_float(\"-nan\")".into(),
            it if !it.is_finite() => format!("to_float(\"{}\")", digits.to_lowercase()),
            _ if digits.contains('.') => format!("{digits}{suffix}"),
            _ => format!("{digits}.0{suffix}"),
        };
        match value {
            Value::Number(number) => number.to_string(),
            Value::Unsigned(number) => format!("{number}u"),
            Value::Single(bits) => float(
                f32::from_bits(*bits).to_string(),
                if self == Dialect::Nemo { "f" } else { "" },
            ),
            Value::Double(bits) => float(f64::from_bits(*bits).to_string(), ""),
            Value::Symbol(it) if self == Dialect::Souffle => format!("\"{it}\""),
            Value::Symbol(it) if it.len() == 1 && it.contains(char::is_lowercase) => it.clone(),
            Value::Symbol(it) => format!("<{it}>"),
            Value::Boolean(truth) => truth.to_string(),
            Value::Text(text, language) if language.is_empty() => format!("\"{text}\""),
            Value::Text(text, language) => format!("\"{text}\"@{language}"),
            Value::Typed(text, datatype) => format!("\"{text}\"^^<{datatype}>"),
            Value::Nil => "nil".into(),
            Value::Record(name, fields) => record(name, fields.iter().map(|it| self.value(it))),
        }
    }

    fn term(self, term: &Term) -> String {
        match term {
            Term::Variable(variable) => self.variable(*variable),
            Term::Value(value) => self.value(value),
            Term::Any => "_".into(),
            Term::Record(name, fields) => record(name, fields.iter().map(|it| self.term(it))),
            Term::Apply(operator, operands) if precedence(term).is_some() => {
                // As few brackets as possible, so that the reader's precedence is tested.
                let operand = |at: usize| match (
                    self.term(&operands[at]),
                    precedence(term),
                    precedence(&operands[at]),
                ) {
                    (text, Some(1..), None) => text,
                    (text, Some(own @ 1..), Some(inner)) if inner >= own + at as u8 => text,
                    (text, ..) => format!("({text})"),
                };
                let operator =
                    if *operator == "%" && self == Dialect::Clingo { "\\" } else { operator };
                format!("{} {operator} {}", operand(0), operand(1))
            }
            Term::Apply(function, arguments) => {
                let arguments = joined(arguments.iter().map(|it| self.term(it)), ", ");
                match (*function, function.strip_prefix("as ")) {
                    ("neg", _) => format!("(-({arguments}))"),
                    ("bnot" | "lnot", _) => format!("({function} ({arguments}))"),
                    (_, Some(kind)) => format!("as({arguments}, {kind})"),
                    _ => format!("{function}({arguments})"),
                }
            }
            Term::Fold(fold, over) => {
                format!(
                    "#{}({})",
                    fold.name(),
                    joined(over.iter().map(|it| self.variable(*it)), ", ")
                )
            }
        }
    }
}

fn record(name: &str, fields: impl Iterator<Item = String>) -> String {
    let fields = joined(fields, ", ");
    if name.is_empty() { format!("[{fields}]") } else { format!("${name}({fields})") }
}

fn columns(prefix: &str, kinds: &[Kind]) -> String {
    let column = |(i, kind)| format!("{prefix}{i}:{kind:?}").to_lowercase();
    joined(kinds.iter().enumerate().map(column), ", ")
}

/// What follows the relation's declaration.
fn choice_of(Choice { relation, keys, least }: &Choice, arity: usize) -> String {
    let Some(least) = least else {
        let key =
            |key: &Vec<usize>| format!("({})", joined(key.iter().map(|at| format!("c{at}")), ", "));
        return format!(" choice-domain {}", joined(keys.iter().map(key), ", "));
    };
    let row = |own: char| {
        let term = |at| format!("{}{at}", if keys[0].contains(&at) { 'k' } else { own });
        format!("r{relation}({})", joined((0..arity).map(term), ", "))
    };
    format!(" {} <= {} :- y{least} < x{least}.", row('x'), row('y'))
}

/// The `.type` of a kind that has fields.
fn type_of(kind: Kind) -> Option<String> {
    let branch = |(name, kinds): &(&str, &[Kind])| match *name {
        "" => format!("[{}]", columns("f", kinds)),
        _ => format!("{name} {{{}}}", columns("f", kinds)),
    };
    let branches = joined(kind.branches().iter().map(branch), " | ");
    (!branches.is_empty())
        .then(|| format!(".type {} = {branches}\n", format!("{kind:?}").to_lowercase()))
}

/// That of an infix operator. Those whose place in the order is not tested have 0.
fn precedence(term: &Term) -> Option<u8> {
    match term {
        Term::Apply("+" | "-", _) => Some(1),
        Term::Apply("*" | "/" | "%", _) => Some(2),
        Term::Apply(
            "^" | "band" | "bor" | "bxor" | "bshl" | "bshr" | "bshru" | "land" | "lor" | "lxor",
            _,
        ) => Some(0),
        _ => None,
    }
}
