//! Reads a goal, as whycert or the printer here writes it.

use super::arithmetic::to_float;
use super::{Atom, Dialect, Term, Value, Word};

/// Reads an atom of constants and variables in the dialect, if the tree can hold it.
pub fn parse_goal(text: &str, dialect: Dialect, word: Word) -> Option<Atom> {
    let mut parser = Parser { rest: text, dialect, word, variables: Vec::new() };
    let relation = parser.token().strip_prefix('r')?.parse().ok()?;
    let terms = if parser.eat("(") { parser.list(")", Parser::term)? } else { Vec::new() };
    parser.rest.is_empty().then_some(Atom { relation, terms })
}

struct Parser<'a> {
    rest: &'a str,
    dialect: Dialect,
    word: Word,
    variables: Vec<&'a str>,
}

impl<'a> Parser<'a> {
    fn term(&mut self) -> Option<Term> {
        let is_nemo = self.dialect == Dialect::Nemo;
        if self.eat("_") {
            return self.token().is_empty().then_some(Term::Any);
        }
        if !self
            .rest
            .starts_with(|it: char| if is_nemo { it == '?' } else { it.is_ascii_uppercase() })
        {
            return self.value().map(Term::Value);
        }
        let name = self.token();
        self.variables.push(name);
        ('A'..='Z').nth(self.variables.iter().position(|it| *it == name)?).map(Term::Variable)
    }

    fn value(&mut self) -> Option<Value> {
        let [is_souffle, is_nemo] = [Dialect::Souffle, Dialect::Nemo].map(|it| self.dialect == it);
        Some(if self.eat("[") {
            Value::Record(String::new(), self.list("]", Parser::value)?)
        } else if self.eat("$") {
            Value::Record(self.until("(")?, self.list(")", Parser::value)?)
        } else if self.eat("to_float(\"") {
            to_float(&Value::Symbol(self.until("\")")?), self.word.bits == 32)?
        } else if self.eat("<") {
            Value::Symbol(self.until(">")?)
        } else if self.eat("\"") {
            match self.until("\"")? {
                text if is_souffle => Value::Symbol(text),
                text if self.eat("^^<") => Value::Typed(text, self.until(">")?),
                text if self.eat("@") => Value::Text(text, self.token().into()),
                text => Value::Text(text, String::new()),
            }
        } else {
            match self.token() {
                "nil" if is_souffle => Value::Nil,
                truth @ ("true" | "false") if is_nemo => Value::Boolean(truth == "true"),
                // A bare word is a variable in Soufflé.
                name if name.starts_with(char::is_alphabetic) && !is_souffle => {
                    Value::Symbol(name.into())
                }
                float if float.contains('.') => {
                    let is_single = self.word.bits == 32 || float.ends_with('f');
                    to_float(&Value::Symbol(float.trim_end_matches('f').into()), is_single)?
                }
                integer => match integer.parse() {
                    Ok(number) => Value::Number(number),
                    Err(_) => Value::Unsigned(integer.trim_end_matches('u').parse().ok()?),
                },
            }
        })
    }

    fn list<T>(&mut self, end: &str, item: fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(end) {
            if !items.is_empty() && !self.eat(", ") && !self.eat(",") {
                return None;
            }
            items.push(item(self)?);
        }
        Some(items)
    }

    fn token(&mut self) -> &'a str {
        let token;
        (token, self.rest) =
            self.rest.split_at(self.rest.find(['(', ',', ')', ']']).unwrap_or(self.rest.len()));
        token
    }

    /// The text before `end`, unless it has an escape.
    fn until(&mut self, end: &str) -> Option<String> {
        let text;
        (text, self.rest) = self.rest.split_once(end)?;
        (!text.contains('\\')).then(|| text.into())
    }

    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }
}
