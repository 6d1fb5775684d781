//! Axioms: a subject, a verb and the rest, whether in a frame or alone.

use std::path::Path;

use super::expressions::{Parser, Scope, properties};
use super::lexer::{CLASS_VERBS, Lexer, is_verb, starts_frame};
use crate::Error;
use crate::owl::functional::unescape;
use crate::owl::names::Resolver;
use crate::owl::{Kind, Op, TermId, Terms};

/// Takes an annotation's property, and its text and language if it has them.
type Found<'f, S> = dyn FnMut(&mut S, &str, Option<(&str, &str)>) + 'f;

struct Goal<'a> {
    terms: &'a mut Terms,
    resolve: Resolver<'a>,
}

impl Scope for Goal<'_> {
    fn terms(&mut self) -> &mut Terms {
        self.terms
    }

    fn entity(&mut self, name: &str, kinds: &[Op]) -> Result<TermId, String> {
        (self.resolve)(name, kinds).map(|(op, iri)| self.terms.leaf(op, &iri))
    }

    fn anonymous(&mut self, label: &str) -> TermId {
        self.terms.leaf(Op::AnonymousIndividual, &unescape(label))
    }

    fn is_datatype(&self, name: &str) -> bool {
        name.starts_with("xsd:") || name == "rdfs:Literal"
    }
}

/// Reads one axiom, such as `Dean SubClassOf advises some Professor`, whose names are whatever
/// `resolve` says.
pub fn axiom(text: &str, terms: &mut Terms, resolve: Resolver) -> Result<TermId, Error> {
    let mut parser = Parser::new(text, Path::new("goal"), Goal { terms, resolve });
    let axiom = parser.sentence()?;
    if parser.lexer.token.is_empty() { Ok(axiom) } else { Err(parser.expected("no more")) }
}

fn characteristic(word: &str, kind: Kind) -> Option<Op> {
    match (word, kind) {
        ("Functional", Kind::DataRole) => Some(Op::FunctionalDataProperty),
        _ => Op::from_keyword(&[word, "ObjectProperty"].concat()),
    }
}

impl<'a, S: Scope> Parser<'a, S> {
    fn sentence(&mut self) -> Result<TermId, Error> {
        if let Some(word) = self.lexer.token.strip_suffix(':') {
            let Some(op) = characteristic(word, Kind::Role) else { return self.group() };
            self.lexer.advance();
            let property = self.term(Kind::AnyRole)?;
            let op = characteristic(word, self.kind(property)).unwrap_or(op);
            return self.make(op, &[property]);
        }
        let mut verb = self.lexer.after();
        while !verb.token.is_empty() && !is_verb(verb.token) {
            verb.advance();
        }
        let subject = match verb.token.trim_end_matches(':') {
            "" => return self.assertion(),
            "EquivalentTo" | "DisjointWith" => self.class_or_name(verb)?,
            "Type" | "Types" | "Facts" | "SameAs" | "DifferentFrom" => {
                self.term(Kind::Individual)?
            }
            "SubClassOf" | "SuperClassOf" | "DisjointUnionOf" | "HasKey" | "Individuals" => {
                self.term(Kind::Class)?
            }
            _ => match self.list(Kind::AnyRole, "o")?[..] {
                [property] => property,
                ref links => self.make(Op::ObjectPropertyChain, links)?,
            },
        };
        if self.lexer.start != verb.start {
            return Err(self.expected(verb.token));
        }
        self.lexer.advance();
        self.predicate(subject, verb)
    }

    /// The subject of a verb that classes, properties and datatypes all take.
    fn class_or_name(&mut self, verb: Lexer) -> Result<TermId, Error> {
        if self.lexer.after().start == verb.start {
            return self.name(&[Op::Class, Op::ObjectProperty, Op::DataProperty, Op::Datatype]);
        }
        let mut rest = self.lexer;
        let inverse = rest.is("inverse");
        while rest.eat("inverse") || rest.eat("(") {}
        rest.advance();
        while rest.eat(")") {}
        self.term(if inverse && rest.start == verb.start { Kind::Role } else { Kind::Class })
    }

    /// `a r b`, or `not (a r b)`.
    fn assertion(&mut self) -> Result<TermId, Error> {
        let negative = self.lexer.eat("not");
        let parenthesised = negative && self.lexer.eat("(");
        let (property, value) = (self.lexer.after(), self.lexer.after().after());
        let ends = matches!(value.after().token, "" | ")") || value.at_literal();
        let misspelt = CLASS_VERBS.iter().any(|it| property.is(it));
        if misspelt || value.token.is_empty() || !(ends || property.is("inverse")) {
            return Err(self.error(
                "expected an axiom, such as A SubClassOf B, A EquivalentTo B, a Type A or a r b",
            ));
        }
        let subject = self.term(Kind::Individual)?;
        let axiom = self.fact(subject, negative)?;
        if parenthesised {
            self.expect(")")?;
        }
        Ok(axiom)
    }

    fn fact(&mut self, subject: TermId, negative: bool) -> Result<TermId, Error> {
        let property = self.property(&properties(self.lexer.after().at_literal()))?;
        let (op, kind) = match (self.kind(property), negative) {
            (Kind::Role, false) => (Op::ObjectPropertyAssertion, Kind::Individual),
            (Kind::Role, true) => (Op::NegativeObjectPropertyAssertion, Kind::Individual),
            (_, false) => (Op::DataPropertyAssertion, Kind::Literal),
            (_, true) => (Op::NegativeDataPropertyAssertion, Kind::Literal),
        };
        let args = [property, subject, self.term(kind)?];
        self.make(op, &args)
    }

    /// An axiom without a subject, such as `DisjointClasses: A, B, C`.
    pub fn group(&mut self) -> Result<TermId, Error> {
        use Op::*;
        let (kind, ops) = match self.lexer.token {
            "EquivalentClasses:" => (Kind::Class, [EquivalentClasses; 2]),
            "DisjointClasses:" => (Kind::Class, [DisjointClasses; 2]),
            "SameIndividual:" => (Kind::Individual, [SameIndividual; 2]),
            "DifferentIndividuals:" => (Kind::Individual, [DifferentIndividuals; 2]),
            "EquivalentProperties:" => {
                (Kind::AnyRole, [EquivalentObjectProperties, EquivalentDataProperties])
            }
            "DisjointProperties:" => {
                (Kind::AnyRole, [DisjointObjectProperties, DisjointDataProperties])
            }
            _ => return Err(self.expected("a keyword such as SubClassOf or DisjointClasses:")),
        };
        self.lexer.advance();
        self.skip_annotations()?;
        let members = self.list(kind, ",")?;
        let op = ops[usize::from(self.kind(members[0]) == Kind::DataRole)];
        self.make(op, &members)
    }

    /// The axiom that the verb, which has been passed, and what follows say of the subject.
    pub fn predicate(&mut self, subject: TermId, verb: Lexer<'a>) -> Result<TermId, Error> {
        use {Kind as K, Op::*};
        let (word, kind) = (verb.token.trim_end_matches(':'), self.kind(subject));
        let op = match (word, kind) {
            ("SubClassOf" | "SuperClassOf", K::Class) => SubClassOf,
            ("EquivalentTo", K::Class) => EquivalentClasses,
            ("DisjointWith", K::Class) => DisjointClasses,
            ("DisjointUnionOf", K::Class) => DisjointUnion,
            ("HasKey", K::Class) => HasKey,
            ("Individuals", K::Class) => ClassAssertion,
            ("EquivalentTo", K::Range) => DatatypeDefinition,
            ("SubPropertyOf", K::Chain) => SubObjectPropertyOf,
            ("SubPropertyOf" | "SuperPropertyOf" | "SubPropertyChain", K::Role) => {
                SubObjectPropertyOf
            }
            ("EquivalentTo", K::Role) => EquivalentObjectProperties,
            ("DisjointWith", K::Role) => DisjointObjectProperties,
            ("InverseOf", K::Role) => InverseObjectProperties,
            ("Domain", K::Role) => ObjectPropertyDomain,
            ("Range", K::Role) => ObjectPropertyRange,
            ("SubPropertyOf" | "SuperPropertyOf", K::DataRole) => SubDataPropertyOf,
            ("EquivalentTo", K::DataRole) => EquivalentDataProperties,
            ("DisjointWith", K::DataRole) => DisjointDataProperties,
            ("Domain", K::DataRole) => DataPropertyDomain,
            ("Range", K::DataRole) => DataPropertyRange,
            ("Type" | "Types", K::Individual) => ClassAssertion,
            ("SameAs", K::Individual) => SameIndividual,
            ("DifferentFrom", K::Individual) => DifferentIndividuals,
            ("Facts", K::Individual) => {
                let negative = self.lexer.eat("not");
                return self.fact(subject, negative);
            }
            ("Characteristics", K::Role | K::DataRole) => {
                let op = characteristic(self.lexer.token, kind);
                let op = op.ok_or_else(|| self.expected("a characteristic such as Transitive"))?;
                self.lexer.advance();
                return self.make(op, &[subject]);
            }
            _ => {
                self.lexer = verb;
                return Err(self.error(format!("{word} cannot be said of {}", kind.noun())));
            }
        };
        let mut args = vec![subject];
        match word {
            "Type" | "Types" => args.insert(0, self.term(K::Class)?),
            "SuperClassOf" | "SuperPropertyOf" => args.insert(0, self.term(kind)?),
            "SubPropertyChain" => {
                let links = self.list(K::Role, "o")?;
                args.insert(0, self.make(ObjectPropertyChain, &links)?);
            }
            "DisjointUnionOf" => args.extend(self.list(K::Class, ",")?),
            "HasKey" => {
                // Without a comma, a name on another line is more likely a keyword with no colon.
                let goes_on = |it: Lexer| it.at_name() && !it.starts_line() && !is_verb(it.token);
                while args.len() == 1 || self.lexer.eat(",") || goes_on(self.lexer) {
                    let token = self.lexer.token;
                    if starts_frame(&format!("{token}:"))
                        || CLASS_VERBS.iter().any(|it| self.lexer.is(it))
                    {
                        return Err(self.expected("a property, or a keyword with a colon"));
                    }
                    args.push(self.term(K::AnyRole)?);
                }
            }
            _ => args.push(self.term(op.wants(1).unwrap_or(kind))?),
        }
        self.make(op, &args)
    }

    /// Passes over the annotations of an axiom or an annotation, if it has any.
    pub fn skip_annotations(&mut self) -> Result<(), Error> {
        if self.lexer.eat("Annotations:") {
            self.nested(|it| it.annotations(&mut |_, _, _| ()))?;
        }
        Ok(())
    }

    /// Reads a list of annotations, and reports the property, text and language of each string.
    pub fn annotations(&mut self, found: &mut Found<S>) -> Result<(), Error> {
        loop {
            self.skip_annotations()?;
            let property = self.skip_name("an annotation property")?;
            if self.lexer.token.starts_with('"') {
                let (text, language) = self.string()?;
                found(&mut self.scope, property, Some((&text, language)));
                if self.lexer.eat("^^") {
                    self.skip_name("a datatype")?;
                }
            } else {
                self.skip_name("the value of an annotation")?;
                found(&mut self.scope, property, None);
            }
            if !self.lexer.eat(",") {
                return Ok(());
            }
        }
    }
}
