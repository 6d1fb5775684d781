//! Refuses classic clauses that clingo or Prolog would read otherwise, in files of theirs.

use std::path::Path;

use hashbrown::HashSet;
use whycert_certs::datalog::Constant;
use whycert_certs::datalog::Test;

use super::Parser;
use crate::datalog::ast::{Clause, Condition, Expression, Form, leaves};
use crate::datalog::fault::{Fault, fault};
use crate::datalog::lexer::Token;

/// The system that a classic program was written for, by the ending of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::datalog) enum Host {
    Clingo,
    Prolog,
}

impl Host {
    pub fn of(name: &Path) -> Option<Host> {
        let name = name.to_string_lossy().to_lowercase();
        match name.trim_end_matches(".gz").rsplit_once('.')?.1 {
            "lp" | "asp" | "clingo" | "gringo" => Some(Host::Clingo),
            "pl" | "pro" | "prolog" => Some(Host::Prolog),
            _ => None,
        }
    }

    /// clingo's `%*` starts a block comment, which is the same to us only if it ends its line.
    pub fn check_text(self, text: &str) -> Result<(), Fault> {
        let is_whole = |&(at, _): &(usize, &str)| {
            let inside =
                text[at + 2..].lines().next().and_then(|it| it.trim_end().strip_suffix("*%"));
            inside.is_some_and(|it| !it.contains("*%") && !it.contains("%*"))
        };
        match text.match_indices("%*").find(|it| self == Host::Clingo && !is_whole(it)) {
            Some((at, _)) => self.refuse(at, "this starts a block comment"),
            None => Ok(()),
        }
    }

    pub fn refuse<T>(self, at: usize, reading: &str) -> Result<T, Fault> {
        let remedy = "for whycert's own meaning, name the file `.dl`";
        match self {
            Host::Clingo => fault(at, format!("in clingo, {reading}; {remedy}")),
            Host::Prolog => fault(at, format!("in Prolog, {reading}; {remedy}")),
        }
    }
}

impl Parser<'_> {
    /// Checks the current token.
    pub(super) fn check_host_token(&self) -> Result<(), Fault> {
        let Some(host) = self.host else { return Ok(()) };
        let reading = match (host, self.token()) {
            (Host::Clingo, Token::Sign(";")) => "`;` in a body means `and`",
            (Host::Clingo, Token::Sign("^")) => "`^` is exclusive or",
            (Host::Clingo, Token::Name(_)) => "`'` is part of a name, and no quotation mark",
            (Host::Clingo, Token::Variable(name))
                if name.trim_start_matches('_').starts_with(char::is_lowercase) =>
            {
                "this is a constant"
            }
            (Host::Clingo, Token::Word("abs" | "min" | "max" | "neq"))
                if self.peek() == Token::Sign("(") =>
            {
                "this is not built in"
            }
            (Host::Clingo, Token::Number(number)) if i32::try_from(number).is_err() => {
                "a number has 32 bits"
            }
            (Host::Clingo, Token::Word("true" | "false")) => "this is an ordinary atom",
            (Host::Prolog, Token::Sign("^")) => "`^` binds less tightly than a minus sign",
            (Host::Prolog, Token::Sign("/")) => "`/` does not round",
            _ => return Ok(()),
        };
        host.refuse(self.at(), reading)
    }

    /// Checks a comparison, given its sign.
    pub(super) fn check_host_sides(
        &self,
        sign: Token,
        sides: &[Expression; 2],
    ) -> Result<(), Fault> {
        match sign {
            Token::Sign("=" | "==" | "\\=" | "\\==") => self.check_host_terms(sides),
            Token::Word("is") => self.check_host_terms(&sides[..1]),
            Token::Sign("<" | "=<" | "<=" | ">" | ">=") if self.host == Some(Host::Prolog) => {
                let is_text = |it: &&Expression| {
                    matches!(it.form, Form::Constant(Constant::Name(_) | Constant::String(_)))
                };
                let text = sides.iter().find(is_text);
                text.map_or(Ok(()), |it| Host::Prolog.refuse(it.at, "only numbers are ordered so"))
            }
            _ => Ok(()),
        }
    }

    /// Checks what Prolog takes as terms.
    pub(super) fn check_host_terms(&self, terms: &[Expression]) -> Result<(), Fault> {
        let is_computed = |it: &&Expression| matches!(it.form, Form::Apply(..) | Form::Absolute(_));
        match self.host.filter(|it| *it == Host::Prolog).and(terms.iter().find(is_computed)) {
            Some(it) => {
                Host::Prolog.refuse(it.at, "this is not evaluated, as it would be after `is`")
            }
            None => Ok(()),
        }
    }

    pub(super) fn check_host_clause(&self, clause: &Clause) -> Result<(), Fault> {
        let Some(host) = self.host else { return Ok(()) };
        if clause.heads.len() > 1 {
            return host.refuse(clause.span.start, "a comma in a head does not mean `and`");
        }
        if host == Host::Clingo {
            return Ok(());
        }
        for body in &clause.bodies {
            let mut bound = HashSet::new();
            for condition in body {
                let only_tests = match &**condition {
                    Condition::Equal([left, right]) => ["==", "=:="]
                        .iter()
                        .any(|sign| self.lexer.text[left.at..right.at].contains(sign)),
                    other => {
                        matches!(other, Condition::Lacks(_) | Condition::Test(Test::NotEqual, _))
                    }
                };
                for leaf in leaves(condition.arguments()) {
                    if leaf.variable().is_some_and(|name| bound.insert(name)) && only_tests {
                        return host.refuse(leaf.at, "this is tested before it is bound");
                    }
                }
            }
        }
        Ok(())
    }
}
