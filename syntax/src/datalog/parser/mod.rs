//! Reads clauses one at a time, and collects the directives between them.

mod body;
mod choices;
mod clingo_prolog;
mod components;
mod declarations;
mod expression;
mod nemo;
mod souffle;

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;

use hashbrown::HashSet;

use super::Dialect::{self, Classic, Nemo, Souffle};
use super::ast::{Atom, Clause, Condition, Conjunction, Expression};
use super::choices::Declared;
use super::fault::{Allowance, Fault, fault, unsupported};
use super::lexer::{Lexer, Token};
use super::quoting::unescape;
use super::records::Layout;
use super::signature::Signature;
pub(super) use clingo_prolog::Host;

/// The deepest that expressions, parentheses and types nest.
pub const MAX_NESTING: usize = 200;
/// The most alternatives that the disjunctions of one body multiply out to.
pub const MAX_ALTERNATIVES: usize = 4096;

/// A directive that names a relation's file.
#[derive(Clone)]
pub(super) struct Transfer {
    pub at: usize,
    pub relation: String,
    pub file: String,
    /// Whether the program asks for this file, and not just for the relation.
    pub is_asked_for: bool,
    pub layout: Layout,
}

#[derive(Default)]
pub(super) struct Directives {
    pub inputs: Vec<Transfer>,
    pub outputs: Vec<Transfer>,
    /// The outputs that go to standard output.
    pub printed: Vec<(usize, String)>,
    pub printed_sizes: Vec<(usize, String)>,
    /// Each relation that needs something unsupported, and what that is.
    pub gaps: Vec<(String, Fault)>,
    /// The relations under the pragma `suppress-warnings`.
    pub unwarned: Vec<String>,
    /// Where a pattern has flags, as in `(?i)`.
    pub flagged_patterns: Vec<usize>,
    /// Whether the pragma `legacy` turns the check of subtypes off.
    pub is_legacy: bool,
    pub choices: Vec<Declared>,
    /// The relations for which magic sets are asked for, and ruled out. `*` stands for all.
    pub magic: [Vec<String>; 2],
    /// The atoms that a `false` took out of their bodies. They still count for the strata.
    pub dropped: Vec<Dropped>,
}

/// An atom of a body that has `false` in it.
pub(super) struct Dropped {
    pub at: usize,
    pub head: String,
    pub needed: String,
    pub through: Option<&'static str>,
}

impl Directives {
    /// The relations that the program is run for.
    pub fn results(&self) -> impl Iterator<Item = &str> {
        let printed = self.printed.iter().chain(&self.printed_sizes).map(|it| &*it.1);
        self.outputs.iter().map(|it| &*it.relation).chain(printed)
    }
}

pub(super) struct Parser<'a> {
    lexer: Lexer<'a>,
    dialect: Dialect,
    host: Option<Host>,
    /// Borrowed if the text is about a program that has been read, and so adds no names.
    signature: Cow<'a, Signature>,
    /// Where the token before the current one ends.
    end: usize,
    depth: usize,
    allowance: Allowance,
    directives: Directives,
    declarations: declarations::Declarations<'a>,
    components: components::Components<'a>,
    /// Each name in the current clause that an instance gives another meaning.
    full_names: Vec<(Range<usize>, String)>,
    /// Each relation in the current clause of an instance: its place, its name as it is written, and
    /// the length of the prefix that its full name adds.
    relation_names: Vec<(usize, Cow<'a, str>, usize)>,
    /// Whether a body that is being read is an aggregate's.
    in_aggregate: bool,
    /// Clauses that a directive stands for.
    implied: VecDeque<Clause<'a>>,
    /// Each `false` in the body that is being read.
    falsities: HashSet<*const Condition<'a>>,
    /// The alternatives of the current clause that have one.
    dead: Vec<Conjunction<'a>>,
    /// How many times `autoinc` has been met.
    counters: i64,
}

impl<'a> Parser<'a> {
    pub fn for_program(
        text: &'a str,
        signature: Signature,
        host: Option<Host>,
    ) -> Result<Parser<'a>, Fault> {
        let parser = Parser::new(Lexer::new(text, signature.dialect), Cow::Owned(signature))?;
        Ok(Parser { host, ..parser })
    }

    /// For goals and the like. These always have escapes, so that any constant can be written.
    pub fn about(text: &'a str, signature: &'a Signature) -> Result<Parser<'a>, Fault> {
        let mut lexer = Lexer::new(text, signature.dialect);
        lexer.escapes = true;
        Parser::new(lexer, Cow::Borrowed(signature))
    }

    fn new(mut lexer: Lexer<'a>, signature: Cow<'a, Signature>) -> Result<Parser<'a>, Fault> {
        lexer.advance()?;
        Ok(Parser {
            allowance: Allowance::for_text(lexer.text),
            lexer,
            dialect: signature.dialect,
            host: None,
            signature,
            end: 0,
            depth: 0,
            directives: Directives::default(),
            declarations: declarations::Declarations::default(),
            components: components::Components::new(),
            full_names: Vec::new(),
            relation_names: Vec::new(),
            in_aggregate: false,
            implied: VecDeque::new(),
            falsities: HashSet::new(),
            dead: Vec::new(),
            counters: 0,
        })
    }

    pub fn next_clause(&mut self) -> Result<Option<Clause<'a>>, Fault> {
        while self.implied.is_empty() {
            let at = self.at();
            match (self.token(), self.dialect) {
                (Token::End | Token::Sign("}"), _)
                    if self.token() == Token::End || self.components.current.is_some() =>
                {
                    if !self.next_body()? {
                        return Ok(None);
                    }
                }
                (Token::Directive(name), Souffle) => self.souffle_directive(name)?,
                (Token::Directive(name), _) => self.nemo_directive(name)?,
                (Token::Sign("#"), Nemo) | (Token::Sign("@"), Souffle) => self.attribute()?,
                (Token::Sign("#"), _) => {
                    return unsupported(at, "this use of `#`");
                }
                (Token::Sign(":-"), _) => return unsupported(at, "rules without a head"),
                (Token::Sign("?-"), _) => {
                    return unsupported(at, "queries in the program; give the goal to the command");
                }
                (Token::Sign("."), Souffle) => return fault(at, "unknown directive"),
                _ => {
                    if let Some(clause) = self.statement()? {
                        return Ok(Some(clause));
                    }
                }
            }
        }
        Ok(self.implied.pop_front())
    }

    /// A clause and its full stop. None if it is overridden, or has to be left out.
    fn statement(&mut self) -> Result<Option<Clause<'a>>, Fault> {
        let (start, mut head_spans) = (self.lexer.clone(), Vec::new());
        self.full_names.clear();
        self.relation_names.clear();
        let mut clause =
            match self.clause(&mut head_spans).and_then(|it| self.expect(".").map(|()| it)) {
                Err(cause) if self.dialect == Souffle && cause.is_unsupported() => {
                    (self.lexer, self.in_aggregate) = (start, false);
                    return self.skip_clause(&cause).map(|()| None).map_err(|_| cause);
                }
                clause => clause?,
            };
        clause.span.end = self.end;
        if self.components.current.is_some() {
            self.instantiate(&mut clause, &head_spans);
            if !clause.heads.is_empty() {
                self.refuse_captures(&head_spans)?;
            }
        }
        self.note_dropped(&clause)?;
        if self.dialect == Souffle && !clause.is_subsumption {
            clause.dead = std::mem::take(&mut self.dead);
        }
        Ok(Some(clause).filter(|it| !it.heads.is_empty()))
    }

    /// What the text said besides its clauses. Call this after the last clause.
    pub fn finish(mut self) -> Result<(Signature, Directives, Allowance), Fault> {
        if self.dialect == Souffle {
            self.apply_declarations()?;
        }
        Ok((self.signature.into_owned(), self.directives, self.allowance.renewed()))
    }

    /// The whole text as one clause, whose full stop may be left out.
    pub fn only_clause(mut self) -> Result<Clause<'a>, Fault> {
        let clause = self.clause(&mut Vec::new())?;
        self.eat(".")?;
        self.expect_end().map(|()| clause)
    }

    /// The whole text as one atom, which may be written as a fact or a query.
    pub fn only_atom(mut self) -> Result<Atom<'a>, Fault> {
        self.eat("?-")?;
        let atom = self.atom()?;
        if matches!(self.token(), Token::Sign("." | "?") | Token::Word("?")) {
            self.advance()?;
        }
        self.expect_end().map(|()| atom)
    }

    fn clause(&mut self, head_spans: &mut Vec<Range<usize>>) -> Result<Clause<'a>, Fault> {
        let start = self.at();
        let heads = self.separated(",", |it| {
            it.annotations()?;
            let (start, head) = (it.at(), it.atom()?);
            if it.components.current.is_some() {
                head_spans.push(start..it.end);
            }
            Ok(head)
        })?;
        match self.token() {
            Token::Sign("<=") if self.dialect == Souffle => return self.subsumption(start, heads),
            Token::Sign(";" | "|") => return unsupported(self.at(), "disjunction in a head"),
            _ => {}
        }
        let (is_rule, bodies) = (self.token() == Token::Sign(":-"), self.bodies()?);
        let mut clause = Clause::new(start..self.end, heads, bodies);
        if is_rule && self.dialect == Nemo {
            nemo::loosen_negations(&mut clause);
        }
        self.check_host_clause(&clause).map(|()| clause)
    }

    /// What follows the heads.
    fn bodies(&mut self) -> Result<Vec<Conjunction<'a>>, Fault> {
        let is_rule = self.eat(":-")?;
        self.annotations()?;
        self.falsities.clear();
        let all = if is_rule { self.disjunction(false)? } else { vec![Vec::new()] };
        let is_dead =
            |it: &Conjunction<'a>| it.iter().any(|it| self.falsities.contains(&Rc::as_ptr(it)));
        let live;
        (self.dead, live) = all.into_iter().partition(is_dead);
        Ok(live)
    }

    fn note_dropped(&mut self, clause: &Clause) -> Result<(), Fault> {
        let (at, name) =
            (clause.span.start, |relation| self.signature.shape(relation).name.clone());
        for condition in self.dead.iter().flatten() {
            let before = self.directives.dropped.len();
            condition.each_atom(&mut |atom| {
                let through = match &**condition {
                    Condition::Holds(own) if std::ptr::eq(own, atom) => None,
                    Condition::Lacks(_) => Some("negation"),
                    _ => Some("an aggregate"),
                };
                let of = |head: &Atom| Dropped {
                    at,
                    head: name(head.relation),
                    needed: name(atom.relation),
                    through,
                };
                self.directives.dropped.extend(clause.heads.iter().map(of));
            });
            self.allowance.spend(self.directives.dropped.len() - before, at)?;
        }
        Ok(())
    }

    fn atom(&mut self) -> Result<Atom<'a>, Fault> {
        let at = self.at();
        let name = if self.dialect == Souffle && matches!(self.token(), Token::Word(_)) {
            self.relation()?
        } else {
            self.relation_word()?
        };
        let bare = self.dialect == Classic && self.token() != Token::Sign("(");
        let arguments = if bare { Vec::new() } else { self.enclosed(["(", ")"], Self::column)? };
        self.check_host_terms(&arguments)?;
        let relation = match &mut self.signature {
            Cow::Owned(it) => it.mention(&name, arguments.len(), at)?,
            Cow::Borrowed(it) => it.with_arity(it.known(&name, at)?, arguments.len(), at)?,
        };
        Ok(Atom { relation, arguments })
    }

    fn relation_word(&mut self) -> Result<Cow<'a, str>, Fault> {
        let at = self.at();
        let name = match (self.token(), self.dialect) {
            (Token::Word("neq" | "not"), Classic) => {
                return fault(at, "`neq` and `not` are built in, and belong in the body of a rule");
            }
            (Token::Word("true" | "false"), Classic) if self.peek() != Token::Sign("(") => {
                return fault(
                    at,
                    "`true` and `false` are built in, and cannot be concluded; name a relation such as `violation`",
                );
            }
            (Token::Word(word), _) => self.expand(word)?,
            (Token::Variable(word), Classic) if self.peek() == Token::Sign("(") => word.into(),
            (Token::Name(inside), Nemo) => self.unquote(inside)?,
            _ => return self.expected("the name of a relation"),
        };
        self.advance().map(|_| name)
    }

    /// An argument of an atom. With no types to say otherwise, `555-1234` is meant as text.
    fn column(&mut self) -> Result<Expression<'a>, Fault> {
        let (at, argument) = (self.at(), self.expression()?);
        let text = &self.lexer.text[at..self.end];
        let is_code = || text.bytes().all(|byte| byte.is_ascii_digit() || b"-/".contains(&byte));
        if self.dialect == Classic && !argument.parts().is_empty() && is_code() {
            return fault(
                at,
                format!("`{text}` would be computed; quote it, or put spaces around its operators"),
            );
        }
        Ok(argument)
    }

    /// Skips `#[...]`, `@[...]` or `@![...]`, which annotate what is near them.
    fn attribute(&mut self) -> Result<(), Fault> {
        self.advance()?;
        self.eat("!")?;
        if self.dialect == Nemo && self.peek() == Token::Word("external") {
            return unsupported(self.at(), "external variables");
        }
        self.skip_brackets()
    }

    fn annotations(&mut self) -> Result<(), Fault> {
        while self.dialect == Souffle
            && self.token() == Token::Sign("@")
            && matches!(self.peek(), Token::Sign("[" | "!"))
        {
            self.attribute()?;
        }
        Ok(())
    }

    /// Skips an opening bracket of any shape, and all up to the one that closes it.
    fn skip_brackets(&mut self) -> Result<(), Fault> {
        let mut open = 0;
        loop {
            match self.token() {
                Token::Sign("(" | "[" | "{") => open += 1,
                _ if open == 0 => return self.expected("an opening bracket"),
                Token::Sign(")" | "]" | "}") => open -= 1,
                Token::End => return self.expected("a closing bracket"),
                _ => {}
            }
            self.advance()?;
            if open == 0 {
                return Ok(());
            }
        }
    }

    /// A word with Nemo's prefix or base written out.
    fn expand(&mut self, word: &'a str) -> Result<Cow<'a, str>, Fault> {
        let at = self.at();
        let (start, local) = match word.split_once(':') {
            None if self.signature.base.is_empty() => return Ok(word.into()),
            None => (&self.signature.base, word),
            Some(("_", _)) => return unsupported(at, "blank nodes"),
            Some((prefix, local)) => match self.signature.prefixes.get(prefix) {
                Some(iri) => (iri, local),
                None => return fault(at, format!("no `@prefix {prefix}:` comes before this")),
            },
        };
        self.allowance.spend_on_text(start, at)?;
        Ok(format!("{start}{local}").into())
    }

    fn unquote(&self, inside: &'a str) -> Result<Cow<'a, str>, Fault> {
        if !self.lexer.escapes || !inside.contains('\\') {
            return Ok(inside.into());
        }
        unescape(inside).map(Cow::Owned).or_else(|message| fault(self.at(), message))
    }

    fn token(&self) -> Token<'a> {
        self.lexer.token
    }

    fn at(&self) -> usize {
        self.lexer.span.start
    }

    /// The token after the current one. A bad one is reported once it is reached.
    fn peek(&self) -> Token<'a> {
        self.lexer.clone().advance().unwrap_or(Token::End)
    }

    /// Takes the current token.
    fn advance(&mut self) -> Result<Token<'a>, Fault> {
        let token = self.token();
        self.check_host_token()?;
        self.end = self.lexer.span.end;
        self.lexer.advance().map(|_| token)
    }

    fn eat(&mut self, sign: &'static str) -> Result<bool, Fault> {
        let found = self.token() == Token::Sign(sign);
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    fn expect(&mut self, sign: &'static str) -> Result<(), Fault> {
        if self.eat(sign)? { Ok(()) } else { self.expected(&format!("`{sign}`")) }
    }

    fn expect_end(&self) -> Result<(), Fault> {
        if self.token() == Token::End { Ok(()) } else { self.expected("nothing more") }
    }

    fn expected<T>(&self, what: &str) -> Result<T, Fault> {
        let found: String = self.lexer.text[self.lexer.span.clone()].chars().take(40).collect();
        let hint = match (self.token(), self.dialect) {
            (Token::End, _) => {
                return fault(self.end, format!("expected {what}, but the text ends"));
            }
            (Token::Sign("?" | "@" | "~"), Classic) => "; a Nemo program's name must end in `.rls`",
            (Token::Sign("!"), Classic) => "; a program with no `.decl` negates with `not`",
            _ => "",
        };
        fault(self.at(), format!("expected {what}, but found `{found}`{hint}"))
    }

    fn word(&mut self) -> Result<&'a str, Fault> {
        let Token::Word(word) = self.token() else { return self.expected("a name") };
        self.advance().map(|_| word)
    }

    /// One item or more.
    fn separated<T>(
        &mut self,
        separator: &'static str,
        mut item: impl FnMut(&mut Self) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        let mut items = vec![item(self)?];
        while self.eat(separator)? {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Any number of items between brackets, with commas. Nemo allows a last comma.
    fn enclosed<T>(
        &mut self,
        [open, close]: [&'static str; 2],
        mut item: impl FnMut(&mut Self) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        self.expect(open)?;
        let mut items = Vec::new();
        while !self.eat(close)? {
            if !items.is_empty() && !self.eat(",")? {
                return self.expected(&format!("`,` or `{close}`"));
            }
            if self.dialect != Nemo || self.token() != Token::Sign(close) {
                items.push(item(self)?);
            }
        }
        Ok(items)
    }

    /// Runs `inner` a level deeper.
    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        if self.depth == MAX_NESTING {
            return too_deep(self.at());
        }
        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        result
    }
}

fn too_deep<T>(at: usize) -> Result<T, Fault> {
    fault(at, format!("this nests deeper than the limit of {MAX_NESTING}"))
}
