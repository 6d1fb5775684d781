//! Writes a rule as Manchester syntax does: `Rule: Person(?x), parent(?x, ?y) -> Parent(?y)`.

use std::path::Path;

use super::manchester;
use crate::owl::Builder;
use crate::owl::functional::{Lexer, Token, read_goal};
use crate::owl::names::{Names, resolve_any_iri};

/// What goes before and after an argument to make an axiom of it, and its position in that axiom.
const CARRIERS: [(&str, &str, usize); 4] = [
    ("SubClassOf(", " <x:x>)", 0),
    ("DataPropertyAssertion(<x:x> <x:x> ", ")", 2),
    ("DataPropertyRange(<x:x> ", ")", 1),
    ("ObjectPropertyDomain(", " <x:x>)", 0),
];

/// The rule whose functional syntax is `text`. None, unless that is well formed.
pub fn write(text: &str, names: &Names) -> Option<String> {
    let [body, head] = split(text)?.1[..] else { return None };
    let mut printer = Printer { names, variables: Vec::new() };
    let (body, head) = (printer.atoms(body, "Body")?, printer.atoms(head, "Head")?);
    Some(format!("Rule: {body} -> {head}").trim_end().to_owned())
}

struct Printer<'a> {
    names: &'a Names,
    /// The IRIs of those that have been written.
    variables: Vec<&'a str>,
}

impl<'a> Printer<'a> {
    fn atoms(&mut self, side: &'a str, keyword: &str) -> Option<String> {
        let (_, atoms) = split(side).filter(|it| it.0 == keyword)?;
        Some(atoms.into_iter().map(|it| self.atom(it)).collect::<Option<Vec<_>>>()?.join(", "))
    }

    fn atom(&mut self, atom: &'a str) -> Option<String> {
        let (keyword, written) = split(atom)?;
        let mut args = written.iter().map(|it| self.argument(it)).collect::<Option<Vec<_>>>()?;
        let predicate = match keyword {
            "SameIndividualAtom" => "SameAs".to_owned(),
            "DifferentIndividualsAtom" => "DifferentFrom".to_owned(),
            _ if written.first()?.ends_with(')') => format!("({})", args.remove(0)),
            _ => args.remove(0),
        };
        Some(format!("{predicate}({})", args.join(", ")))
    }

    fn argument(&mut self, text: &'a str) -> Option<String> {
        if let Some(("Variable", iri)) = split(text) {
            return Some(self.variable(iri.first()?));
        }
        CARRIERS.iter().find_map(|&(before, after, position)| {
            let mut builder = Builder::default();
            let axiom = read_goal(&[before, text, after].concat(), &mut builder, &resolve_any_iri);
            let term = builder.terms.args(axiom.ok()?)[position];
            Some(manchester::write(&builder.terms, self.names, term))
        })
    }

    /// By its local name, unless an earlier variable has that.
    fn variable(&mut self, iri: &'a str) -> String {
        let local = |iri: &'a str| iri.trim_end_matches('>').rsplit(['#', '/', ':', '<']).next();
        let first = self.variables.iter().copied().find(|&it| local(it) == local(iri));
        self.variables.extend(first.is_none().then_some(iri));
        format!("?{}", local(iri).filter(|_| first.is_none_or(|it| it == iri)).unwrap_or(iri))
    }
}

/// The keyword of a call, and the text of each argument.
fn split(call: &str) -> Option<(&str, Vec<&str>)> {
    let mut lexer = Lexer::new(call, Path::new("rule"));
    let Token::Open(keyword) = lexer.next().ok()? else { return None };
    let (mut spans, mut depth, mut is_datatype) = (Vec::<(usize, usize)>::new(), 0_usize, false);
    loop {
        let token = lexer.next().ok()?;
        let goes_on =
            depth > 0 || is_datatype || matches!(token, Token::Carets | Token::Language(_));
        is_datatype = token == Token::Carets;
        match token {
            Token::Close if depth == 0 => {
                return Some((keyword, spans.into_iter().map(|it| &call[it.0..it.1]).collect()));
            }
            Token::Close => depth -= 1,
            Token::Open(_) => depth += 1,
            Token::End => return None,
            _ => {}
        }
        if goes_on {
            spans.last_mut()?.1 = lexer.end;
        } else {
            spans.push((lexer.start, lexer.end));
        }
    }
}
