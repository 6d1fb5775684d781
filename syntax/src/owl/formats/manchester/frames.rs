//! The frames of a Manchester file.

use super::expressions::{Parser, Scope, properties};
use super::file_names::{FileScope, Header};
use super::lexer::{is_verb, starts_frame};
use crate::Error;
use crate::owl::formats::input::Input;
use crate::owl::formats::rule;
use crate::owl::functional::write;
use crate::owl::labels::is_label;
use crate::owl::{Builder, Kind, Op, Source, TermId};

/// The namespaces of a rule's built-ins, and of its variables unless they have their own.
const BUILT_INS: &str = "http://www.w3.org/2003/11/swrlb#";
const VARIABLES: &str = "urn:swrl:var#";

/// Reads the axioms and labels of a Manchester file.
pub fn read(input: &Input, header: &Header, builder: &mut Builder) -> Result<(), Error> {
    let scope = FileScope { header, builder, file: input.file };
    let mut parser = Parser::new(input.text, input.path, scope);
    while !parser.lexer.token.is_empty() {
        parser.frame(input)?;
    }
    Ok(())
}

impl<'a> Parser<'a, FileScope<'a>> {
    fn frame(&mut self, input: &Input) -> Result<(), Error> {
        let keyword = self.lexer;
        if !starts_frame(keyword.token) && keyword.token != "Annotations:" {
            let is_joined = keyword.token.split_inclusive(':').next().is_some_and(starts_frame);
            return Err(self.expected(match is_joined {
                true => "a space after the keyword's colon",
                false => "a keyword such as Class: or SubClassOf:",
            }));
        }
        let kind = match self.lexer.advance() {
            "Class:" => Kind::Class,
            "Datatype:" => Kind::Range,
            "ObjectProperty:" => Kind::Role,
            "DataProperty:" => Kind::DataRole,
            "Individual:" => Kind::Individual,
            "Annotations:" => return self.annotations(&mut |_, _, _| ()),
            "Import:" => {
                self.lexer.advance();
                return Ok(());
            }
            "Prefix:" => {
                self.lexer.prefix_name();
                self.lexer.advance();
                return Ok(());
            }
            "Ontology:" => {
                while self.lexer.at_name() {
                    self.lexer.advance();
                }
                return Ok(());
            }
            "AnnotationProperty:" => return self.annotation_property(),
            other => {
                let axiom = if other == "Rule:" {
                    self.rule()?
                } else {
                    self.lexer = keyword;
                    self.group()?
                };
                let source = input.source(keyword.start..self.lexer.previous_end);
                self.scope.builder.axiom(axiom, source);
                return Ok(());
            }
        };
        self.skip_annotations()?;
        let subject = self.term(kind)?;
        loop {
            if self.lexer.eat("Annotations:") {
                let iri = self.scope.terms().text(subject).to_owned();
                let source = input.source(self.lexer.start..self.lexer.start);
                self.annotations(&mut |scope, property, value| {
                    let Ok(property) = scope.header.iri(property) else { return };
                    if let Some((text, language)) = value.filter(|_| is_label(&property)) {
                        scope.builder.label(&property, &iri, text, language);
                    }
                    scope.builder.annotating.entry(property).or_insert_with(|| source.clone());
                })?;
            } else if is_verb(self.lexer.token) {
                self.section(subject, input)?;
            } else {
                return Ok(());
            }
        }
    }

    /// The frame of an annotation property, which says nothing in logic.
    fn annotation_property(&mut self) -> Result<(), Error> {
        self.skip_annotations()?;
        self.skip_name("an annotation property")?;
        loop {
            if self.lexer.eat("Annotations:") {
                self.annotations(&mut |_, _, _| ())?;
            } else if ["SubPropertyOf:", "SuperPropertyOf:", "Domain:", "Range:"]
                .iter()
                .any(|it| self.lexer.eat(it))
            {
                loop {
                    self.skip_annotations()?;
                    self.skip_name("an IRI")?;
                    if !self.lexer.eat(",") {
                        break;
                    }
                }
            } else {
                return Ok(());
            }
        }
    }

    /// A verb with its list. An item's span has a comma next to it, or else the verb. So cutting
    /// several items can leave a comma or a verb with nothing after it, which is let pass
    /// unless the file ends there.
    fn section(&mut self, subject: TermId, input: &Input) -> Result<(), Error> {
        let verb = self.lexer;
        self.lexer.advance();
        let mut last_from = verb.start;
        loop {
            let token = self.lexer.token;
            if token.is_empty() {
                return Err(self.error("the file ends within a list; it may be cut short"));
            }
            if starts_frame(token) || (is_verb(token) && token.ends_with(':')) {
                return Ok(());
            }
            let start = self.lexer.start;
            self.skip_annotations()?;
            let line = input.line(self.lexer.start);
            let axiom = self.predicate(subject, verb)?;
            let end = self.lexer.previous_end;
            let more = self.lexer.eat(",");
            let span = if more { start..self.lexer.start } else { last_from..end };
            let source = Source { file: input.file, line, span };
            self.scope.builder.axiom(axiom, source);
            if !more {
                return Ok(());
            }
            last_from = end;
        }
    }

    fn rule(&mut self) -> Result<TermId, Error> {
        self.skip_annotations()?;
        let body = self.atoms()?;
        self.expect("->")?;
        let text = rule::rule(&body, &self.atoms()?);
        Ok(self.scope.terms().leaf(Op::DLSafeRule, &text))
    }

    fn atoms(&mut self) -> Result<Vec<String>, Error> {
        let mut atoms = Vec::new();
        if self.lexer.at_name() || self.lexer.is("(") {
            while atoms.is_empty() || self.lexer.eat(",") || self.lexer.eat("^") {
                atoms.push(self.atom()?);
            }
        }
        Ok(atoms)
    }

    fn atom(&mut self) -> Result<String, Error> {
        let token = self.lexer.token;
        let iri = self.scope.header.iri(token).unwrap_or_default();
        let known = |op| self.scope.knows(op, &iri);
        let mut args = Vec::new();
        let keyword = if self.lexer.eat("SameAs") {
            "SameIndividualAtom"
        } else if self.lexer.eat("DifferentFrom") {
            "DifferentIndividualsAtom"
        } else if let Some(local) = token.strip_prefix("swrlb:").or(iri.strip_prefix(BUILT_INS)) {
            args.push(rule::iri(&[BUILT_INS, local].concat()));
            self.lexer.advance();
            "BuiltInAtom"
        } else {
            let data = known(Op::DataProperty);
            let predicate = if data || known(Op::ObjectProperty) || self.lexer.is("inverse") {
                self.property(&properties(data))?
            } else {
                let datatype = self.scope.is_datatype(if token == "(" {
                    self.lexer.after().token
                } else {
                    token
                });
                self.term(if datatype { Kind::Range } else { Kind::Class })?
            };
            args.push(write(self.scope.terms(), predicate));
            match self.kind(predicate) {
                Kind::Class => "ClassAtom",
                Kind::Range => "DataRangeAtom",
                Kind::Role => "ObjectPropertyAtom",
                _ => "DataPropertyAtom",
            }
        };
        self.expect("(")?;
        loop {
            args.push(self.argument()?);
            if !self.lexer.eat(",") {
                return self.expect(")").map(|()| rule::call(keyword, &args));
            }
        }
    }

    fn argument(&mut self) -> Result<String, Error> {
        let Some(mut name) = self.lexer.token.strip_prefix('?') else {
            let kind = if self.lexer.at_literal() { Kind::Literal } else { Kind::Individual };
            return self.term(kind).map(|term| write(self.scope.terms(), term));
        };
        self.lexer.advance();
        if name.is_empty() {
            name = self.lexer.advance();
        }
        let iri = self.scope.header.iri(name).ok().filter(|_| name.contains([':', '<']));
        Ok(rule::variable(&iri.unwrap_or_else(|| [VARIABLES, name].concat())))
    }
}
