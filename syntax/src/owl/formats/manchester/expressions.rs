//! Class expressions, data ranges, properties and literals.

use std::path::Path;

use super::lexer::{Lexer, QUANTIFIERS, is_verb, number_type, starts_frame};
use crate::owl::functional::{closing, unescape};
use crate::owl::vocabulary::{RDF, XSD};
use crate::owl::{Kind, MAX_NESTING, Op, TermId, Terms};
use crate::{Error, Place};

/// Where names get their meaning: a file's prefixes, or an ontology's names for a goal.
pub trait Scope {
    /// Outside a file, a verb needs no colon, and a number with an exponent is a double.
    const IS_FILE: bool = false;

    fn terms(&mut self) -> &mut Terms;
    /// The entity that a name stands for. The kinds come with the most likely first.
    fn entity(&mut self, name: &str, kinds: &[Op]) -> Result<TermId, String>;
    fn anonymous(&mut self, label: &str) -> TermId;
    fn is_datatype(&self, name: &str) -> bool;
    /// Whether a file has a class of this name.
    fn is_class(&self, _name: &str) -> bool {
        false
    }
}

pub struct Parser<'a, S> {
    pub lexer: Lexer<'a>,
    pub scope: S,
    path: &'a Path,
    depth: usize,
}

/// The datatypes that Manchester syntax names without a prefix.
const BARE_DATATYPES: [&str; 4] = ["string", "integer", "decimal", "float"];

impl<'a, S: Scope> Parser<'a, S> {
    pub fn new(text: &'a str, path: &'a Path, scope: S) -> Self {
        Parser { lexer: Lexer::new(text), scope, path, depth: 0 }
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Place::at(self.path, self.lexer.text, self.lexer.start).error(message)
    }

    pub fn expected(&self, wanted: &str) -> Error {
        match self.lexer.token.chars().take(60).collect::<String>() {
            found if found.is_empty() => self.error(format!("expected {wanted}, found the end")),
            found => self.error(format!("expected {wanted}, found {found:?}")),
        }
    }

    pub fn expect(&mut self, mark: &str) -> Result<(), Error> {
        if self.lexer.eat(mark) { Ok(()) } else { Err(self.expected(mark)) }
    }

    pub fn make(&mut self, op: Op, args: &[TermId]) -> Result<TermId, Error> {
        self.scope.terms().make(op, args).map_err(|cause| self.error(cause))
    }

    pub fn kind(&mut self, term: TermId) -> Kind {
        self.scope.terms().op(term).kind()
    }

    /// Runs a part of the parser that may call itself.
    pub fn nested<T>(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if self.depth > MAX_NESTING {
            return Err(
                self.error(format!("this is nested deeper than the limit of {MAX_NESTING}"))
            );
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    /// A term of the wanted kind.
    pub fn term(&mut self, kind: Kind) -> Result<TermId, Error> {
        match kind {
            Kind::Class | Kind::Range => self.nested(|it| it.union(kind)),
            Kind::Role | Kind::RoleOrChain => self.property(&[Op::ObjectProperty]),
            Kind::AnyRole => self.property(&[Op::ObjectProperty, Op::DataProperty]),
            Kind::DataRole => self.name(&[Op::DataProperty]),
            Kind::Literal => self.literal(),
            Kind::Facet => self.facet(),
            _ => match self.lexer.token.strip_prefix("_:") {
                Some(label) => {
                    self.lexer.advance();
                    Ok(self.scope.anonymous(label))
                }
                None => self.name(&[Op::NamedIndividual]),
            },
        }
    }

    /// One or more terms with a separator between them.
    pub fn list(&mut self, kind: Kind, separator: &str) -> Result<Vec<TermId>, Error> {
        let mut terms = vec![self.term(kind)?];
        while self.lexer.eat(separator) {
            terms.push(self.term(kind)?);
        }
        Ok(terms)
    }

    pub fn name(&mut self, kinds: &[Op]) -> Result<TermId, Error> {
        if !self.lexer.at_name() {
            return Err(self.expected(kinds[0].kind().noun()));
        }
        let entity =
            self.scope.entity(self.lexer.token, kinds).map_err(|cause| self.error(cause))?;
        self.lexer.advance();
        Ok(entity)
    }

    pub fn property(&mut self, kinds: &[Op]) -> Result<TermId, Error> {
        if !self.lexer.eat("inverse") {
            return self.name(kinds);
        }
        let parenthesised = self.lexer.eat("(");
        let role = self.nested(|it| it.term(Kind::Role))?;
        if parenthesised {
            self.expect(")")?;
        }
        self.make(Op::ObjectInverseOf, &[role])
    }

    /// Passes over a name whose meaning does not matter here.
    pub fn skip_name(&mut self, wanted: &str) -> Result<&'a str, Error> {
        let token = self.lexer.token;
        let keyword = token.ends_with(':') && (starts_frame(token) || is_verb(token));
        let named = self.lexer.at_name() || (token.ends_with(':') && !keyword);
        if named { Ok(self.lexer.advance()) } else { Err(self.expected(wanted)) }
    }

    fn union(&mut self, kind: Kind) -> Result<TermId, Error> {
        let (union, intersection) = match kind {
            Kind::Class => (Op::ObjectUnionOf, Op::ObjectIntersectionOf),
            _ => (Op::DataUnionOf, Op::DataIntersectionOf),
        };
        let (mut alternatives, mut has_and) = (Vec::new(), false);
        while alternatives.is_empty() || self.lexer.eat("or") {
            let mut operands = vec![self.primary(kind)?];
            while self.lexer.eat("and") || self.lexer.eat("that") {
                operands.push(self.primary(kind)?);
            }
            has_and |= operands.len() > 1;
            alternatives.push(self.combine(intersection, &operands)?);
        }
        if S::IS_FILE && kind != Kind::Class && has_and && alternatives.len() > 1 {
            let cause =
                "in a data range the OWL API binds `or` tighter than `and`; add parentheses";
            return Err(self.error(cause));
        }
        self.combine(union, &alternatives)
    }

    fn combine(&mut self, op: Op, operands: &[TermId]) -> Result<TermId, Error> {
        if let [only] = *operands { Ok(only) } else { self.make(op, operands) }
    }

    /// An expression that binds more tightly than `and`. The functions on the way of the
    /// recursion are kept small, for the sake of the stack.
    fn primary(&mut self, kind: Kind) -> Result<TermId, Error> {
        if self.lexer.eat("(") {
            self.term(kind).and_then(|inner| self.expect(")").and(Ok(inner)))
        } else if self.lexer.eat("not") {
            let op =
                if kind == Kind::Class { Op::ObjectComplementOf } else { Op::DataComplementOf };
            self.operand(kind).and_then(|operand| self.make(op, &[operand]))
        } else if self.lexer.eat("{") {
            self.enumeration(kind)
        } else if kind == Kind::Range {
            self.restricted_datatype()
        } else if self.lexer.is("inverse") || is_quantifier(self.lexer.after()) {
            self.restriction()
        } else {
            self.name(&[Op::Class])
        }
    }

    fn enumeration(&mut self, kind: Kind) -> Result<TermId, Error> {
        let (op, member) = match kind {
            Kind::Class => (Op::ObjectOneOf, Kind::Individual),
            _ => (Op::DataOneOf, Kind::Literal),
        };
        let members = self.list(member, ",")?;
        self.expect("}")?;
        self.make(op, &members)
    }

    /// What `not` or a restriction applies to. Its parentheses are no further level of nesting.
    fn operand(&mut self, kind: Kind) -> Result<TermId, Error> {
        if self.lexer.is("(") { self.primary(kind) } else { self.nested(|it| it.primary(kind)) }
    }

    fn restriction(&mut self) -> Result<TermId, Error> {
        let (op, mut args, filler) = self.restriction_start()?;
        let filler = match filler {
            Some(Kind::Range) => self.data_filler(),
            Some(Kind::Class) => self.operand(Kind::Class),
            Some(kind) => self.term(kind),
            None => return self.make(op, &args),
        };
        args.push(filler?);
        self.make(op, &args)
    }

    /// To the OWL API a set after `and` or `or` belongs to the data range, and to the W3C it does not.
    fn data_filler(&mut self) -> Result<TermId, Error> {
        let (range, mut next) = (self.operand(Kind::Range)?, self.lexer);
        if S::IS_FILE && (next.eat("and") || next.eat("or")) {
            while next.eat("not") {}
            if next.is("{") {
                return Err(self.error(
                    "this may go on with the data range or the class; it needs parentheses",
                ));
            }
        }
        Ok(range)
    }

    /// The constructor of a restriction, its arguments before the filler, and the filler's kind.
    fn restriction_start(&mut self) -> Result<(Op, Vec<TermId>, Option<Kind>), Error> {
        use Op::*;
        let property = self.property(&properties(self.data_ahead()))?;
        if !is_quantifier(self.lexer) {
            return Err(self.expected("some, only, value, Self, min, max or exactly"));
        }
        let mut args = vec![property];
        let ops = match &*self.lexer.advance().to_ascii_lowercase() {
            "some" if self.lexer.is("Self") && self.scope.is_class(self.lexer.token) => {
                return Err(self.error("this may be the keyword or the class; write `r Self`, or put : before the class"));
            }
            "some" if (S::IS_FILE || self.lexer.token == "Self") && self.lexer.eat("Self") => {
                [ObjectHasSelf; 2]
            }
            "self" => [ObjectHasSelf; 2],
            "some" => [ObjectSomeValuesFrom, DataSomeValuesFrom],
            "only" => [ObjectAllValuesFrom, DataAllValuesFrom],
            "value" => [ObjectHasValue, DataHasValue],
            "min" => [ObjectMinCardinality, DataMinCardinality],
            "max" => [ObjectMaxCardinality, DataMaxCardinality],
            _ => [ObjectExactCardinality, DataExactCardinality],
        };
        let op = ops[usize::from(self.kind(property) == Kind::DataRole)];
        if op.wants(0) == Some(Kind::Number) {
            let number = self.scope.terms().number(self.lexer.token);
            args.insert(0, number.map_err(|cause| self.error(cause))?);
            self.lexer.advance();
            let next = self.lexer;
            let ends = (!S::IS_FILE && is_verb(next.token))
                || ["and", "or", "that"].iter().any(|it| next.is(it));
            if ends || !(next.at_name() || next.is("(") || next.is("{")) {
                return Ok((op, args, None));
            }
        }
        let filler = op.wants(args.len());
        Ok((op, args, filler))
    }

    /// Whether the restriction that begins here seems to be on a data property.
    fn data_ahead(&self) -> bool {
        let quantifier = self.lexer.after();
        let mut filler = quantifier.after();
        if ["min", "max", "exactly"].iter().any(|it| quantifier.is(it)) {
            filler.advance();
        }
        for _ in 0..MAX_NESTING {
            if !(filler.eat("(") || filler.eat("{") || filler.eat("not")) {
                break;
            }
        }
        filler.at_literal()
            || BARE_DATATYPES.contains(&filler.token)
            || self.scope.is_datatype(filler.token)
    }

    fn datatype(&mut self) -> Result<TermId, Error> {
        if !BARE_DATATYPES.contains(&self.lexer.token) {
            return self.name(&[Op::Datatype]);
        }
        Ok(self.scope.terms().leaf(Op::Datatype, &[XSD, self.lexer.advance()].concat()))
    }

    fn restricted_datatype(&mut self) -> Result<TermId, Error> {
        let datatype = self.datatype()?;
        if !self.lexer.eat("[") {
            return Ok(datatype);
        }
        let args = [vec![datatype], self.list(Kind::Facet, ",")?].concat();
        self.expect("]")?;
        self.make(Op::DatatypeRestriction, &args)
    }

    fn facet(&mut self) -> Result<TermId, Error> {
        let iri = match self.lexer.token {
            "<" => [XSD, "maxExclusive"].concat(),
            "<=" => [XSD, "maxInclusive"].concat(),
            ">" => [XSD, "minExclusive"].concat(),
            ">=" => [XSD, "minInclusive"].concat(),
            "langRange" => [RDF, "langRange"].concat(),
            word @ ("length" | "minLength" | "maxLength" | "pattern") => [XSD, word].concat(),
            word @ ("totalDigits" | "fractionDigits") => [XSD, word].concat(),
            iri if iri.starts_with('<') => unescape(&iri[1..iri.len() - 1]).into(),
            _ => return Err(self.expected("a facet such as >= or length")),
        };
        self.lexer.advance();
        let args = [self.scope.terms().leaf(Op::Text, &iri), self.literal()?];
        self.make(Op::Facet, &args)
    }

    /// The text of a string and its language tag, which is empty if it has none.
    pub fn string(&mut self) -> Result<(std::borrow::Cow<'a, str>, &'a str), Error> {
        let token = self.lexer.token;
        if !token.starts_with('"') {
            return Err(self.expected("a literal"));
        }
        let last = closing(b'"', token.as_bytes())
            .ok_or_else(|| self.error("this string is not closed"))?;
        self.lexer.advance();
        let tagged = self.lexer.token.starts_with('@');
        Ok((unescape(&token[1..last]), if tagged { &self.lexer.advance()[1..] } else { "" }))
    }

    fn literal(&mut self) -> Result<TermId, Error> {
        let token = self.lexer.token;
        // The OWL API writes these as it does any other float.
        if let Some(special @ ("INF" | "-INF" | "NaN")) = token.strip_suffix('f') {
            self.lexer.advance();
            return Ok(self.scope.terms().literal(special, &[XSD, "float"].concat()));
        }
        if let Some(local) =
            number_type(token).or(matches!(token, "true" | "false").then_some("boolean"))
        {
            if S::IS_FILE && local == "double" {
                return Err(self.expected("a float such as 1e3f, or a literal with its datatype"));
            }
            self.lexer.advance();
            let lexical = token.trim_end_matches(['f', 'F']);
            return Ok(self.scope.terms().literal(lexical, &[XSD, local].concat()));
        }
        let (text, language) = self.string()?;
        if !language.is_empty() || !self.lexer.eat("^^") {
            return Ok(self.scope.terms().string(&text, &unescape(language)));
        }
        let args = [self.scope.terms().leaf(Op::Text, &text), self.datatype()?];
        self.make(Op::TypedLiteral, &args)
    }
}

fn is_quantifier(lexer: Lexer) -> bool {
    QUANTIFIERS.iter().any(|it| lexer.is(it))
}

/// Both kinds of property, the likelier first.
pub fn properties(data: bool) -> [Op; 2] {
    if data {
        [Op::DataProperty, Op::ObjectProperty]
    } else {
        [Op::ObjectProperty, Op::DataProperty]
    }
}
