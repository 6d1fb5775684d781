//! Source text in each dialect.

use std::collections::BTreeSet;

use super::{Atom, Clause, Dialect, Fold, Kind, Literal, Program, Term, Value};

fn joined(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    items.into_iter().collect::<Vec<_>>().join(separator)
}

impl Dialect {
    /// A whole file, with a clause a line.
    pub fn program(self, program: &Program) -> String {
        let declare = |(relation, kinds): (usize, &Vec<Kind>)| {
            let column = |(i, kind)| format!("c{i}:{kind:?}").to_lowercase();
            let columns = joined(kinds.iter().enumerate().map(column), ", ");
            format!(".decl r{relation}({columns}) .output r{relation}\n")
        };
        let typed = program.relations.iter().enumerate().filter(|_| self == Dialect::Souffle);
        typed.map(declare).chain(program.clauses.iter().map(|it| self.clause(it) + "\n")).collect()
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
            Literal::Assign(it, term) => format!("{} = {}", self.variable(*it), self.term(term)),
            Literal::Aggregate(result, fold, term, body) => {
                let (name, term, body) = (name(*fold), self.term(term), self.body(body));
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

    fn term(self, term: &Term) -> String {
        match term {
            Term::Variable(variable) => self.variable(*variable),
            Term::Value(Value::Number(number)) => number.to_string(),
            Term::Value(Value::Symbol(it)) if self == Dialect::Souffle => format!("\"{it}\""),
            Term::Value(Value::Symbol(it)) => it.to_string(),
            Term::Any => "_".into(),
            Term::Apply(operator, left, right) => {
                // As few brackets as possible, so that the reader's precedence is tested.
                let operand = |it: &Term, bare: bool| match self.term(it) {
                    text if bare => text,
                    text => format!("({text})"),
                };
                let left = operand(left, precedence(left) >= precedence(term));
                let right = operand(right, precedence(right) > precedence(term));
                match operator {
                    '%' if self == Dialect::Clingo => format!("{left} \\ {right}"),
                    _ => format!("{left} {operator} {right}"),
                }
            }
            Term::Fold(fold, over) => {
                format!(
                    "#{}({})",
                    name(*fold),
                    joined(over.iter().map(|it| self.variable(*it)), ", ")
                )
            }
        }
    }
}

fn name(fold: Fold) -> String {
    format!("{fold:?}").to_lowercase()
}

fn precedence(term: &Term) -> u8 {
    match term {
        Term::Apply('+' | '-', ..) => 0,
        Term::Apply(..) => 1,
        _ => 2,
    }
}

/// Reads an atom of constants and variables in the dialect, if the tree can hold it.
pub fn parse_goal(text: &str, dialect: Dialect) -> Option<Atom> {
    let mut words = text.split(['(', ',', ' ', ')']).filter(|word| !word.is_empty());
    let relation = words.next()?.strip_prefix('r')?.parse().ok()?;
    let mut variables = Vec::new();
    let mut term = |word: &str| {
        if word == "_" {
            return Some(Term::Any);
        }
        let is_nemo = matches!(dialect, Dialect::Nemo);
        if word.starts_with(|it: char| if is_nemo { it == '?' } else { it.is_ascii_uppercase() }) {
            variables.push(word.to_owned());
            let number = variables.iter().position(|it| it == word)?;
            return ('A'..='Z').nth(number).map(Term::Variable);
        }
        // A bare letter is a variable in Soufflé, and a quoted one is no name elsewhere.
        let symbol =
            || ('a'..='z').map(Value::Symbol).find(|it| dialect.term(&Term::Value(*it)) == word);
        word.parse().ok().map(Value::Number).or_else(symbol).map(Term::Value)
    };
    Some(Atom { relation, terms: words.map(&mut term).collect::<Option<_>>()? })
}
