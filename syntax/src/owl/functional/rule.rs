//! Reads the text of a DL-safe rule.

use std::path::Path;

use super::lexer::{Lexer, Token};
use super::read_goal;
use crate::owl::names::resolve_any_iri;
use crate::owl::{Builder, TermId, Terms};

/// The atoms of a rule, as assertions in which anonymous individuals are the variables, and how
/// many of them are its body. None if it has a built-in, a data variable or an anonymous individual.
pub fn read_rule(text: &str) -> Option<(Terms, Vec<TermId>, usize)> {
    let mut lexer = Lexer::new(text, Path::new("rule"));
    let (mut builder, mut variables, mut atoms) = (Builder::default(), Vec::new(), Vec::new());
    let mut ends = Vec::new();
    expect(&mut lexer, Token::Open("DLSafeRule"))?;
    for side in ["Body", "Head"] {
        expect(&mut lexer, Token::Open(side))?;
        loop {
            let keyword = match lexer.next().ok()? {
                Token::Close => break,
                Token::Open("ClassAtom") => "ClassAssertion",
                Token::Open("ObjectPropertyAtom") => "ObjectPropertyAssertion",
                Token::Open("DataPropertyAtom") => "DataPropertyAssertion",
                Token::Open("SameIndividualAtom") => "SameIndividual",
                Token::Open("DifferentIndividualsAtom") => "DifferentIndividuals",
                _ => return None,
            };
            let assertion = format!("{keyword}({}", arguments(&mut lexer, &mut variables)?);
            atoms.push(read_goal(&assertion, &mut builder, &resolve_any_iri).ok()?);
        }
        ends.push(atoms.len());
    }
    expect(&mut lexer, Token::Close).and(expect(&mut lexer, Token::End))?;
    Some((builder.terms, atoms, ends[0]))
}

/// The text up to the parenthesis that closes an atom, with a label for each variable.
fn arguments<'a>(lexer: &mut Lexer<'a>, variables: &mut Vec<&'a str>) -> Option<String> {
    let (mut text, mut open) = (String::new(), 1_usize);
    while open > 0 {
        let copied = lexer.end;
        match lexer.next().ok()? {
            Token::Open("Variable") => {
                let Token::Word(name) = lexer.next().ok()? else { return None };
                expect(lexer, Token::Close)?;
                if !variables.contains(&name) {
                    variables.push(name);
                }
                text += &format!(" _:v{} ", variables.iter().position(|it| *it == name)?);
                continue;
            }
            Token::Open(_) => open += 1,
            Token::Close => open -= 1,
            Token::Word(word) if word.starts_with("_:") => return None,
            Token::End => return None,
            _ => {}
        }
        text += &lexer.text[copied..lexer.end];
    }
    Some(text)
}

fn expect(lexer: &mut Lexer, token: Token) -> Option<()> {
    (lexer.next().ok()? == token).then_some(())
}
