//! Reads ontologies and goals in functional syntax.

use std::borrow::Cow;
use std::path::Path;

use hashbrown::HashMap;

use super::lexer::{Lexer, Token, unescape};
use super::writer::{push_iri, write};
use crate::Error;
use crate::owl::canonical::sort_args;
use crate::owl::formats::input::{HASH_IN_NAME, check_namespace};
use crate::owl::labels::is_label;
use crate::owl::names::Resolver;
use crate::owl::vocabulary::{LABEL, PREFERRED_LABEL, STANDARD_PREFIXES, is_built_in};
use crate::owl::{Builder, FileId, Kind, MAX_NESTING, Op, Source, TermId};

/// Adds the ontology in `text` to the builder.
pub fn read(text: &str, file: FileId, builder: &mut Builder) -> Result<(), Error> {
    let path = builder.files[file as usize].clone();
    let mut reader = Reader::new(Lexer::new(text, &path), builder, Scope::File(file));
    let mut token = reader.lexer.next()?;
    while token == Token::Open("Prefix") {
        reader.prefix()?;
        token = reader.lexer.next()?;
    }
    if token != Token::Open("Ontology") {
        return Err(reader.lexer.expected("Prefix( or Ontology("));
    }
    reader.ontology(file)?;
    reader.end()
}

/// Reads one axiom, whose names are whatever `resolve` says.
pub fn read_goal(text: &str, builder: &mut Builder, resolve: Resolver) -> Result<TermId, Error> {
    let lexer = Lexer::new(text, Path::new("goal"));
    let mut reader = Reader::new(lexer, builder, Scope::Goal(resolve));
    let token = reader.lexer.next()?;
    let axiom = reader.term(token, Kind::Axiom, 0)?;
    reader.end().map(|()| axiom)
}

/// Where names get their meaning.
#[derive(Clone, Copy)]
enum Scope<'a> {
    File(FileId),
    Goal(Resolver<'a>),
}

struct Reader<'a> {
    lexer: Lexer<'a>,
    builder: &'a mut Builder,
    scope: Scope<'a>,
    prefixes: HashMap<&'a str, Cow<'a, str>>,
    /// The IRI most lately expanded.
    iri: String,
    /// The arguments read so far of each term that is still open.
    args: Vec<TermId>,
    /// Whether the current axiom has a restriction on several data properties.
    has_several_properties: bool,
}

impl<'a> Reader<'a> {
    fn new(lexer: Lexer<'a>, builder: &'a mut Builder, scope: Scope<'a>) -> Reader<'a> {
        let prefixes = STANDARD_PREFIXES.iter().map(|&(name, iri)| (name, iri.into())).collect();
        Reader {
            lexer,
            builder,
            scope,
            prefixes,
            iri: String::new(),
            args: Vec::new(),
            has_several_properties: false,
        }
    }

    fn prefix(&mut self) -> Result<(), Error> {
        let name = match self.lexer.next()? {
            Token::Word(word) if word.ends_with(":=") => word.strip_suffix(":="),
            Token::Word(word) if self.lexer.next()? == Token::Word("=") => word.strip_suffix(':'),
            _ => None,
        };
        let name = name.ok_or_else(|| self.lexer.expected("a prefix such as ex:="))?;
        let iri = match self.lexer.next()? {
            Token::Word(word) if word.starts_with('<') => unescape(&word[1..word.len() - 1]),
            _ => return Err(self.lexer.expected("an IRI in angle brackets")),
        };
        check_namespace(&iri).map_err(|fault| self.lexer.error(fault))?;
        self.builder.prefix(name, &iri);
        self.prefixes.insert(name, iri);
        self.close()
    }

    fn ontology(&mut self, file: FileId) -> Result<(), Error> {
        let mut token = self.lexer.next()?;
        for _ in ["ontology IRI", "version IRI"] {
            if let Token::Word(_) = token {
                self.expand(token)?;
                self.builder.ontology_iris.push((self.iri.clone(), file));
                token = self.lexer.next()?;
            }
        }
        let (mut line, mut counted) = (1, 0);
        while token != Token::Close {
            let start = self.lexer.start;
            line += memchr::memchr_iter(b'\n', &self.lexer.text.as_bytes()[counted..start]).count();
            counted = start;
            match token {
                Token::Open("Import") => {
                    let iri = self.lexer.next()?;
                    self.expand(iri)?;
                    self.close()?;
                    let span = start..self.lexer.end;
                    self.builder.import(&self.iri, Source { file, line, span });
                }
                Token::Open("Declaration") => self.declaration()?,
                Token::Open("Annotation") => self.lexer.skip_to_close()?,
                Token::Open(
                    "AnnotationAssertion"
                    | "SubAnnotationPropertyOf"
                    | "AnnotationPropertyDomain"
                    | "AnnotationPropertyRange",
                ) => self.annotation_axiom(Source { file, line, span: 0..0 })?,
                Token::End => return Err(self.lexer.expected("the ) that closes the ontology")),
                _ => {
                    let axiom = self.axiom(token)?;
                    self.builder.axiom(axiom, Source { file, line, span: start..self.lexer.end });
                }
            }
            token = self.lexer.next()?;
        }
        Ok(())
    }

    fn declaration(&mut self) -> Result<(), Error> {
        let op = match self.after_annotations()? {
            Token::Open("AnnotationProperty") => Some(None),
            Token::Open(keyword) => Op::named(keyword).filter(|op| op.is_entity()).map(Some),
            _ => None,
        };
        let op = op.ok_or_else(|| self.lexer.expected("an entity such as Class(:A)"))?;
        let name = self.lexer.next()?;
        self.expand(name)?;
        if let Some(op) = op {
            let entity = self.builder.terms.leaf(op, &self.iri);
            self.builder.declare(entity);
        } else {
            self.builder.annotation_properties.insert(self.iri.clone());
        }
        self.close()?;
        self.close()
    }

    /// Keeps a label, and notes the property. A fault in a name is let pass, since it does not bear on logic.
    fn annotation_axiom(&mut self, source: Source) -> Result<(), Error> {
        let property = self.after_annotations()?;
        if !matches!(property, Token::Word(_)) {
            return Err(self.lexer.expected("an annotation property"));
        }
        if !self.try_expand(property) {
            return self.lexer.skip_to_close();
        }
        self.builder.annotating.entry_ref(&*self.iri).or_insert(source);
        if is_label(&self.iri) {
            let property = if self.iri == LABEL { LABEL } else { PREFERRED_LABEL };
            let mut ahead = self.lexer;
            if let [subject, Token::Quoted(label), after] =
                [ahead.next()?, ahead.next()?, ahead.next()?]
                && self.try_expand(subject)
            {
                let language = if let Token::Language(tag) = after { tag } else { "" };
                self.builder.label(property, &self.iri, &unescape(label), language);
            }
        }
        self.lexer.skip_to_close()
    }

    /// An axiom of a file. No term holds a restriction on several data properties, so an axiom
    /// with one is left out.
    fn axiom(&mut self, token: Token<'a>) -> Result<TermId, Error> {
        let start = self.lexer;
        let axiom = self.term(token, Kind::Axiom, 0)?;
        let (Token::Open(keyword), true) =
            (token, std::mem::take(&mut self.has_several_properties))
        else {
            return Ok(axiom);
        };
        self.lexer = start;
        self.left_out(Op::Unmapped, keyword)
    }

    /// The term that begins with `token`.
    fn term(&mut self, token: Token<'a>, wanted: Kind, depth: usize) -> Result<TermId, Error> {
        if depth > MAX_NESTING {
            let message = format!("expressions are nested deeper than the limit of {MAX_NESTING}");
            return Err(self.lexer.error(message));
        }
        match (token, wanted) {
            (Token::Open("DLSafeRule"), Kind::Axiom) => self.left_out(Op::DLSafeRule, "DLSafeRule"),
            (Token::Open("Unmapped"), Kind::Axiom) => self.left_out(Op::Unmapped, "Unmapped"),
            (Token::Word(_), Kind::Facet) => {
                self.expand(token)?;
                let facet = self.builder.terms.leaf(Op::Text, &self.iri);
                let value = self.lexer.next()?;
                let args = [facet, self.term(value, Kind::Literal, depth)?];
                Ok(self.builder.terms.intern(Op::Facet, &args))
            }
            (Token::Open(keyword), _) => {
                let op = Op::from_keyword(keyword).filter(|op| wanted.admits(op.kind()));
                self.compound(op.ok_or_else(|| self.lexer.expected(wanted.noun()))?, depth + 1)
            }
            (Token::Quoted(text), Kind::Literal) => self.literal(text),
            (Token::Word(digits), Kind::Number) => {
                self.builder.terms.number(digits).map_err(|fault| self.lexer.error(fault))
            }
            _ => self.name(token, wanted),
        }
    }

    fn compound(&mut self, op: Op, depth: usize) -> Result<TermId, Error> {
        let (start, base) = (self.lexer.start, self.args.len());
        if op == Op::HasKey {
            self.key(depth)?;
        } else {
            let mut token = if op.kind() == Kind::Axiom {
                self.after_annotations()?
            } else {
                self.lexer.next()?
            };
            while token != Token::Close {
                // What was taken for the data range was a further property.
                if matches!(
                    (op, self.scope),
                    (Op::DataSomeValuesFrom | Op::DataAllValuesFrom, Scope::File(_))
                ) && self.args.len() == base + 2
                    && self.args.last().is_some_and(|&it| self.is_own_name(it))
                    && !matches!(token, Token::Open(it) if !Op::from_keyword(it).is_some_and(|it| it.kind() == Kind::Range))
                {
                    self.args.pop();
                    self.has_several_properties = true;
                }
                let wanted = op.wants(self.args.len() - base).filter(|_| token != Token::End);
                let wanted = wanted.ok_or_else(|| self.unclosed(op))?;
                token = self.argument(token, wanted, depth)?;
            }
        }
        // The canonical form would otherwise make this term, and all that hold it, a second time.
        sort_args(op, &mut self.args[base..]);
        let term = self.builder.terms.make(op, &self.args[base..]);
        self.args.truncate(base);
        term.map_err(|fault| self.lexer.error_at(start, fault))
    }

    fn is_own_name(&self, term: TermId) -> bool {
        let terms = &self.builder.terms;
        terms.op(term).is_entity() && !is_built_in(terms.op(term), terms.text(term))
    }

    /// Reads one argument, and gives the token after it.
    fn argument(&mut self, token: Token<'a>, kind: Kind, depth: usize) -> Result<Token<'a>, Error> {
        let arg = self.term(token, kind, depth)?;
        self.args.push(arg);
        self.lexer.next()
    }

    fn key(&mut self, depth: usize) -> Result<(), Error> {
        let mut token = match self.after_annotations()? {
            // A local name before a parenthesis looks like a keyword.
            Token::Open(word) if !word.is_empty() && Op::from_keyword(word).is_none() => {
                self.lexer.end = self.lexer.start + word.len();
                Token::Word(word)
            }
            token => token,
        };
        token = self.argument(token, Kind::Class, depth)?;
        for kind in [Kind::Role, Kind::DataRole] {
            if token != Token::Open("") {
                return Err(self.lexer.expected("a list of properties in parentheses"));
            }
            token = self.lexer.next()?;
            while token != Token::Close {
                token = self.argument(token, kind, depth)?;
            }
            token = self.lexer.next()?;
        }
        if token == Token::Close { Ok(()) } else { Err(self.unclosed(Op::HasKey)) }
    }

    fn literal(&mut self, text: &str) -> Result<TermId, Error> {
        let text = unescape(text);
        if !matches!(self.lexer.peek(), Some(b'^' | b'@')) {
            return Ok(self.builder.terms.string(&text, ""));
        }
        match self.lexer.next()? {
            Token::Language(tag) if !tag.is_empty() => {
                Ok(self.builder.terms.string(&text, &unescape(tag)))
            }
            Token::Carets => {
                let datatype = self.lexer.next()?;
                let datatype = self.name(datatype, Kind::Range)?;
                let lexical = self.builder.terms.leaf(Op::Text, &text);
                Ok(self.builder.terms.intern(Op::TypedLiteral, &[lexical, datatype]))
            }
            _ => Err(self.lexer.expected("^^ or a language tag")),
        }
    }

    /// A rule with its layout and prefixes taken out, or an axiom's text as the writer quotes it.
    fn left_out(&mut self, op: Op, keyword: &str) -> Result<TermId, Error> {
        let mut token = self.after_annotations()?;
        if let Token::Quoted(text) = token {
            return self.close().map(|()| self.builder.terms.leaf(op, &unescape(text)));
        }
        let (mut text, mut open) = (format!("{keyword}("), 1_usize);
        loop {
            if token != Token::Close && !text.ends_with('(') {
                text.push(' ');
            }
            match token {
                Token::Open(keyword) => {
                    text.extend([keyword, "("]);
                    open += 1;
                }
                Token::Close => {
                    text.push(')');
                    open -= 1;
                }
                Token::Quoted(lexical) => {
                    let literal = self.literal(lexical)?;
                    text += &write(&self.builder.terms, literal);
                }
                Token::Word(word) if word.starts_with("_:") || !word.contains([':', '<']) => {
                    text += word;
                }
                _ => {
                    self.expand(token)?;
                    push_iri(&mut text, &self.iri);
                }
            }
            if open == 0 {
                return Ok(self.builder.terms.leaf(op, &text));
            }
            token = self.lexer.next()?;
        }
    }

    fn name(&mut self, token: Token<'a>, wanted: Kind) -> Result<TermId, Error> {
        let (Token::Word(word), Some(op)) = (token, wanted.entity()) else {
            return Err(self.lexer.expected(wanted.noun()));
        };
        match (self.scope, word.strip_prefix("_:").filter(|_| wanted == Kind::Individual)) {
            (Scope::File(file), Some(label)) => Ok(self.builder.anonymous(file, label)),
            (Scope::Goal(_), Some(label)) => {
                Ok(self.builder.terms.leaf(Op::AnonymousIndividual, &unescape(label)))
            }
            (Scope::File(_), None) => {
                self.expand(token)?;
                Ok(self.builder.terms.leaf(op, &self.iri))
            }
            (Scope::Goal(resolve), None) => {
                let (_, iri) = resolve(word, &[op]).map_err(|fault| self.lexer.error(fault))?;
                Ok(self.builder.terms.leaf(op, &iri))
            }
        }
    }

    /// Makes `self.iri` the IRI that the token stands for.
    fn expand(&mut self, token: Token<'a>) -> Result<(), Error> {
        if matches!(token, Token::Word(word) if !word.starts_with('<'))
            && self.lexer.may_hold_comment()
        {
            return Err(self.lexer.error(HASH_IN_NAME));
        }
        if self.try_expand(token) {
            return Ok(());
        }
        Err(match token {
            Token::Word(word) if word.contains(':') && !word.starts_with("_:") => {
                self.lexer.error(format!("the prefix of {word:?} is not declared"))
            }
            _ => self.lexer.expected("an IRI in angle brackets or a prefixed name"),
        })
    }

    fn try_expand(&mut self, token: Token<'a>) -> bool {
        let Token::Word(word) = token else { return false };
        self.iri.clear();
        if word.starts_with('<') {
            self.iri.push_str(&unescape(&word[1..word.len() - 1]));
            return true;
        }
        let Some((prefix, local)) = word.split_once(':') else { return false };
        self.prefixes.get(prefix).map(|namespace| self.iri.extend([namespace, local])).is_some()
    }

    fn after_annotations(&mut self) -> Result<Token<'a>, Error> {
        loop {
            match self.lexer.next()? {
                Token::Open("Annotation") => self.lexer.skip_to_close()?,
                token => return Ok(token),
            }
        }
    }

    fn unclosed(&self, op: Op) -> Error {
        self.lexer.expected(&format!("the ) that closes {}", op.name()))
    }

    fn close(&mut self) -> Result<(), Error> {
        if self.lexer.next()? == Token::Close { Ok(()) } else { Err(self.lexer.expected(")")) }
    }

    fn end(&mut self) -> Result<(), Error> {
        if self.lexer.next()? == Token::End { Ok(()) } else { Err(self.lexer.expected("no more")) }
    }
}
