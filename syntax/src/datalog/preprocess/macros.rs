//! Defines and expands macros, by the rules of C99.

use std::rc::Rc;

use hashbrown::HashMap;

use super::tokens::{Class, Scanner, Token, spelled};
use crate::counted;
use crate::datalog::MAX_NESTING;

/// What a token costs besides its text.
const TOKEN_COST: usize = 8;

pub(super) struct Macro {
    /// None if it takes no parentheses.
    parameters: Option<Vec<Rc<str>>>,
    /// Whether the last parameter takes all further arguments.
    is_variadic: bool,
    body: Vec<Token>,
    /// Whether it comes from `-M`.
    is_given: bool,
}

impl Macro {
    /// Whether its value is this word, perhaps in parentheses, or has it and is the user's option.
    pub fn means_word(&self, word: &Token) -> bool {
        if self.is_given && self.parameters.is_none() {
            return self.body.iter().any(|it| it.text == word.text);
        }
        let mut inside = self.body.iter().filter(|it| !it.is("(") && !it.is(")"));
        inside.next().is_some_and(|it| it.text == word.text)
            && inside.next().is_none()
            && self.parameters.iter().flatten().all(|it| *it != word.text)
    }
}

pub(super) type Macros = HashMap<Rc<str>, Macro>;

/// Takes in what follows `#define`.
pub(super) fn define(macros: &mut Macros, line: &[Token], is_given: bool) -> Result<(), String> {
    let Some((name, mut body)) = line.split_first().filter(|it| it.0.class == Class::Word) else {
        return Err("expected the name of a macro".into());
    };
    let (mut parameters, mut is_variadic) = (None, false);
    if body.first().is_some_and(|it| it.is("(") && !it.follows_blank) {
        let end = body.iter().position(|it| it.is(")")).ok_or("expected `)`")?;
        let mut names = Vec::new();
        for item in body[1..end].split(|it| it.is(",")).filter(|_| end > 1) {
            names.push(match item {
                [word] if word.class == Class::Word && !is_variadic => word.text.clone(),
                [dots] if dots.is("...") && !is_variadic => {
                    is_variadic = true;
                    "__VA_ARGS__".into()
                }
                _ => return Err("a macro's parameters are names, and perhaps a last `...`".into()),
            });
        }
        (parameters, body) = (Some(names), &body[end + 1..]);
    }
    if [body.first(), body.last()].into_iter().flatten().any(|it| it.is("##")) {
        return Err("`##` needs something on both sides".into());
    }
    let old = macros.get(&name.text).filter(|it| it.is_given);
    if old.is_some_and(|it| spelled(&it.body) != spelled(body)) {
        return Err(format!("this replaces the `{}` of `-M`; put it under `#ifndef`", name.text));
    }
    let is_given = is_given || old.is_some();
    macros.insert(
        name.text.clone(),
        Macro { parameters, is_variadic, body: body.to_vec(), is_given },
    );
    Ok(())
}

/// The bytes that preprocessing may still make.
pub(super) struct Budget(pub usize);

impl Budget {
    pub fn spend(&mut self, bytes: usize) -> Result<(), String> {
        let left = self.0.checked_sub(bytes);
        self.0 = left.ok_or("the macros and includes expand past the limit here")?;
        Ok(())
    }
}

/// The expansion of one use of a macro in a file, or of one directive.
pub(super) struct Expansion<'a> {
    macros: &'a Macros,
    budget: &'a mut Budget,
    /// The value of `__LINE__`.
    line: usize,
    /// The macros whose bodies are being read, innermost last.
    active: Vec<Rc<str>>,
    depth: usize,
}

/// What is still to be read, last first. `None` ends the body of the innermost active macro.
type Pending = Vec<Option<Token>>;

impl<'a> Expansion<'a> {
    pub fn new(macros: &'a Macros, budget: &'a mut Budget, line: usize) -> Expansion<'a> {
        Expansion { macros, budget, line, active: Vec::new(), depth: 0 }
    }

    /// Expands the tokens in full. A macro at their end takes its arguments from `after`.
    pub fn run(&mut self, tokens: Vec<Token>, after: &mut Scanner) -> Result<Vec<Token>, String> {
        let mut pending: Pending = tokens.into_iter().rev().map(Some).collect();
        let mut done = Vec::new();
        while let Some(token) = self.take(&mut pending) {
            let Some(it) = self.macros.get(&token.text).filter(|_| !token.is_final) else {
                let line = || Token::new(Class::Number, &self.line.to_string());
                done.push(if token.is("__LINE__") { line() } else { token });
                continue;
            };
            let next = || {
                pending.iter().flatten().next_back().cloned().or_else(|| after.clone().token(true))
            };
            let arguments = match &it.parameters {
                None => Vec::new(),
                Some(names) if next().is_some_and(|it| it.is("(")) => {
                    let commas = if it.is_variadic { names.len() - 1 } else { usize::MAX };
                    let mut found = self.arguments(&token.text, commas, &mut pending, after)?;
                    match (found.len(), names.len()) {
                        (1, 0) if found[0].is_empty() => found.clear(),
                        (count, _) if count == commas => found.push(Vec::new()),
                        (count, wanted) if count == wanted => {}
                        (_, wanted) => {
                            let wanted = counted(wanted, "argument");
                            return Err(format!("the macro `{}` takes {wanted}", token.text));
                        }
                    }
                    found
                }
                Some(_) => {
                    done.push(token);
                    continue;
                }
            };
            if self.depth + self.active.len() >= MAX_NESTING {
                return Err(format!("macros nest deeper than the limit of {MAX_NESTING}"));
            }
            let mut body = self.substitute(it, &arguments)?;
            if let Some(first) = body.first_mut() {
                first.follows_blank = token.follows_blank;
            }
            self.active.push(token.text);
            pending.push(None);
            pending.extend(body.into_iter().rev().map(Some));
        }
        Ok(done)
    }

    fn take(&mut self, pending: &mut Pending) -> Option<Token> {
        loop {
            let Some(mut token) = pending.pop()? else {
                self.active.pop();
                continue;
            };
            token.is_final |= token.class == Class::Word && self.active.contains(&token.text);
            return Some(token);
        }
    }

    /// Takes the parentheses and what is in them. Only the first `commas` separate arguments.
    fn arguments(
        &mut self,
        name: &str,
        commas: usize,
        pending: &mut Pending,
        after: &mut Scanner,
    ) -> Result<Vec<Vec<Token>>, String> {
        let (mut all, mut argument, mut open) = (Vec::new(), Vec::new(), 0);
        loop {
            let token = self.take(pending).or_else(|| after.token(true).filter(|it| !it.is("#")));
            let token = token.ok_or_else(|| {
                format!("the arguments of `{name}` must end before a directive or the file does")
            })?;
            self.budget.spend(1)?;
            open += i64::from(token.is("(")) - i64::from(token.is(")"));
            match (&*token.text, open) {
                ("(", 1) => {}
                (",", 1) if all.len() < commas => all.push(std::mem::take(&mut argument)),
                (_, 0) => {
                    all.push(argument);
                    return Ok(all);
                }
                _ => argument.push(token),
            }
        }
    }

    /// The macro's body with its arguments filled in, and `#` and `##` done.
    fn substitute(&mut self, it: &Macro, arguments: &[Vec<Token>]) -> Result<Vec<Token>, String> {
        let argument = |token: Option<&Token>| {
            Some(
                &arguments[it
                    .parameters
                    .as_ref()?
                    .iter()
                    .position(|it| Some(it) == token.map(|it| &it.text))?],
            )
        };
        let (mut result, mut body) = (Vec::<Token>::new(), it.body.iter().peekable());
        // Whether `##` came last, and whether what stands to its left has a token.
        let (mut pastes, mut has_left) = (false, false);
        while let Some(token) = body.next() {
            if token.is("##") {
                pastes = true;
                continue;
            }
            let mut part = match (argument(Some(token)), argument(body.peek().copied())) {
                (_, Some(next)) if token.is("#") => {
                    body.next();
                    vec![stringified(next)]
                }
                (Some(own), _) if pastes || body.peek().is_some_and(|it| it.is("##")) => {
                    own.clone()
                }
                (Some(own), _) => {
                    self.depth += 1;
                    let expanded = self.run(own.clone(), &mut Scanner::new(""))?;
                    self.depth -= 1;
                    expanded
                }
                (None, _) => vec![token.clone()],
            };
            let mut follows_blank = token.follows_blank;
            if pastes
                && has_left
                && !part.is_empty()
                && let Some(left) = result.pop()
            {
                follows_blank = left.follows_blank;
                let joined = format!("{}{}", left.text, part[0].text);
                part.splice(..1, Scanner::new(&joined).line());
            }
            if let Some(first) = part.first_mut() {
                first.follows_blank = follows_blank;
            }
            (pastes, has_left) = (false, !part.is_empty() || (pastes && has_left));
            self.budget
                .spend(part.iter().map(|it| TOKEN_COST + it.text.len()).sum::<usize>() + 1)?;
            result.extend(part);
        }
        Ok(result)
    }
}

fn stringified(tokens: &[Token]) -> Token {
    let escaped = |token: &Token| match token.class {
        Class::String => {
            let text = token.text.replace('\\', "\\\\").replace('"', "\\\"");
            Token { text: text.into(), ..token.clone() }
        }
        _ => token.clone(),
    };
    let inside = spelled(&tokens.iter().map(escaped).collect::<Vec<_>>());
    Token::new(Class::String, &format!("\"{inside}\""))
}
