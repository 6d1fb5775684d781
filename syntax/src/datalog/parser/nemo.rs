//! Nemo's directives, and the places where its rules mean something else than they would elsewhere.

use std::rc::Rc;

use hashbrown::HashMap;
use whycert_certs::datalog::{Constant, Fold, Function, Test, pattern};

use super::{Parser, Transfer};
use crate::datalog::ast::{
    Aggregate, Clause, Condition, Expression, Form, Numeral, leaves, leaves_of,
};
use crate::datalog::fault::{Fault, fault, unsupported};
use crate::datalog::lexer::Token;
use crate::datalog::literals;
use crate::datalog::output::file_name;
use crate::datalog::rdf::SYNTAXES;
use crate::datalog::records::{Format, Layout};

/// The built-in functions that can stand where an atom does.
const TESTS: &[&str] = &[
    "and",
    "contains",
    "equality",
    "isdouble",
    "isfloat",
    "isinteger",
    "isiri",
    "isnull",
    "isnumeric",
    "isstring",
    "not",
    "numgreater",
    "numgreatereq",
    "numless",
    "numlesseq",
    "or",
    "regex",
    "strends",
    "strstarts",
    "unequality",
];

impl<'a> Parser<'a> {
    pub(super) fn nemo_directive(&mut self, name: &'a str) -> Result<(), Fault> {
        let at = self.at();
        self.advance()?;
        match name {
            "prefix" => self.prefix()?,
            "base" if self.signature.shapes.is_empty() && self.signature.parameters.is_empty() => {
                self.signature.to_mut().base = self.iri()?.into();
            }
            "base" => return fault(at, "`@base` must come before all parameters, facts and rules"),
            "parameter" => self.parameter()?,
            "import" => {
                let mut import = self.file_directive()?;
                import.layout.loose_text = true;
                if import.file.is_empty() {
                    return unsupported(import.at, "reading from standard input");
                }
                self.directives.inputs.push(import);
            }
            "export" => {
                let mut export = self.file_directive()?;
                if export.layout.rdf.is_some() {
                    return unsupported(export.at, "writing RDF");
                }
                // Nemo's writer heeds neither option.
                (export.layout.quoting, export.layout.header) = (true, None);
                if export.file.is_empty() {
                    self.directives.printed.push((export.at, export.relation));
                } else {
                    self.directives.outputs.push(export);
                }
            }
            "output" => {
                for (at, relation) in self.separated(",", Self::relation_name)? {
                    let (file, layout) = (file_name(&relation, "csv"), Layout::quoted(","));
                    self.directives.outputs.push(Transfer {
                        at,
                        relation,
                        file,
                        is_asked_for: false,
                        layout,
                    });
                }
            }
            _ => return unsupported(at, &format!("`@{name}`")),
        }
        self.expect(".")
    }

    fn iri(&mut self) -> Result<&'a str, Fault> {
        let Token::Name(iri) = self.token() else { return self.expected("an IRI") };
        self.advance().map(|_| iri)
    }

    fn prefix(&mut self) -> Result<(), Fault> {
        let at = self.at();
        let Some(prefix) = self.word()?.strip_suffix(':') else {
            return fault(at, "expected a prefix and a colon");
        };
        let iri = self.iri()?;
        match self.signature.to_mut().prefixes.insert(prefix.into(), iri.into()) {
            Some(earlier) if earlier != iri => fault(at, format!("`{prefix}:` is defined twice")),
            _ => Ok(()),
        }
    }

    fn parameter(&mut self) -> Result<(), Fault> {
        self.expect("$")?;
        let (at, name) = (self.at(), self.word()?);
        self.expect("=")?;
        let Form::Constant(constant) = self.expression()?.form else {
            return unsupported(at, "a parameter that is not a constant");
        };
        match self.signature.to_mut().parameters.insert(name.into(), constant) {
            Some(_) => fault(at, format!("`${name}` is defined twice")),
            None => Ok(()),
        }
    }

    fn relation_name(&mut self) -> Result<(usize, String), Fault> {
        let named = match self.token() {
            Token::Word(word) => (self.at(), self.expand(word)?.into()),
            Token::Name(iri) => (self.at(), iri.into()),
            _ => return self.expected("the name of a relation"),
        };
        self.advance().map(|_| named)
    }

    /// `edge :- csv { resource = "edge.csv" }`
    fn file_directive(&mut self) -> Result<Transfer, Fault> {
        let (at, relation) = self.relation_name()?;
        self.expect(":-")?;
        let (kind_at, kind) = (self.at(), self.word()?.to_lowercase());
        let delimiter = match &*kind {
            "csv" => ",",
            "tsv" => "\t",
            "dsv" => "",
            "json" => return unsupported(kind_at, "JSON files"),
            _ => return self.rdf_directive((at, relation), (kind_at, &kind)),
        };
        let (mut file, mut layout) = (None, Layout::quoted(delimiter));
        self.enclosed(["{", "}"], |it| it.file_option(&mut file, &mut layout))?;
        if layout.base.is_some() {
            return fault(kind_at, "only RDF has a `base`");
        }
        if layout.delimiter.len() != 1 {
            return fault(kind_at, "`dsv` needs a `delimiter` of one ASCII character");
        }
        if kind != "dsv" && layout.delimiter != delimiter {
            return fault(
                kind_at,
                format!("Nemo ignores the `delimiter` of `{kind}`; write `dsv`"),
            );
        }
        let ending = if layout.gzip { kind + ".gz" } else { kind };
        let file = file.unwrap_or_else(|| file_name(&relation, &ending));
        layout.gzip |= file.ends_with(".gz");
        Ok(Transfer { at, relation, file, is_asked_for: true, layout })
    }

    /// What follows `turtle` and its like, or `rdf`, which goes by the ending of the file's name.
    fn rdf_directive(
        &mut self,
        (at, relation): (usize, String),
        (kind_at, kind): (usize, &str),
    ) -> Result<Transfer, Fault> {
        let named = SYNTAXES.iter().find(|it| it.1 == kind);
        if named.is_none() && kind != "rdf" {
            return unsupported(kind_at, &format!("the file format `{kind}`"));
        }
        let (mut file, mut layout) = (None, Layout::quoted(""));
        self.enclosed(["{", "}"], |it| it.file_option(&mut file, &mut layout))?;
        if !layout.delimiter.is_empty() || layout.header.is_some() || layout.states_quoting {
            return fault(kind_at, "RDF has no delimiter, header or quoting");
        }
        let ending = file.as_ref().and_then(|it| it.trim_end_matches(".gz").rsplit('.').next());
        let Some(&(syntax, _, ending)) = named.or(SYNTAXES.iter().find(|it| Some(it.2) == ending))
        else {
            return fault(
                kind_at,
                "the `resource` must end in `.nt`, `.nq`, `.ttl`, `.trig` or `.rdf`",
            );
        };
        let file = file.unwrap_or_else(|| file_name(&relation, ending));
        Ok(Transfer {
            at,
            relation,
            file,
            is_asked_for: true,
            layout: Layout { rdf: Some(syntax), ..layout },
        })
    }

    /// The literal that a string makes with the language or datatype that follows it, if one does.
    pub(super) fn literal_of(&mut self, text: &str, at: usize) -> Result<Option<Constant>, Fault> {
        if let Token::Language(language) = self.token() {
            if language.is_empty() || (language.contains('-') && !self.lexer.escapes) {
                return fault(self.at(), "Nemo reads a language only up to a `-`; use `STRLANG`");
            }
            return self.advance().map(|_| Some(literals::tagged(text, language)));
        }
        if !self.eat("^^")? {
            return Ok(None);
        }
        let datatype = match self.token() {
            Token::Word(word) => self.expand(word)?,
            Token::Name(inside) => self.unquote(inside)?,
            _ => return self.expected("a datatype"),
        };
        self.advance()?;
        literals::typed(text, &datatype).map(Some).or_else(|message| fault(at, message))
    }

    /// A built-in function that stands where an atom does.
    pub(super) fn nemo_test(&mut self, name: &str) -> Result<Condition<'a>, Fault> {
        let at = self.at();
        if name.eq_ignore_ascii_case("contains") {
            let [whole, part] = self.two_arguments()?;
            return Ok(Condition::Test(Test::Contains, [part, whole]));
        }
        if !name.eq_ignore_ascii_case("regex") {
            let truth = Expression { at, form: Form::Constant(Constant::Boolean(true)) };
            return Ok(Condition::Equal([truth, self.expression()?]));
        }
        let [text, sought] = self.two_arguments()?;
        let Form::Constant(Constant::String(source)) = &sought.form else {
            return unsupported(sought.at, "a pattern that is not a plain string");
        };
        if let Some(construct) =
            pattern::disputed(source).or((!source.is_ascii()).then_some("what is not ASCII"))
        {
            return unsupported(sought.at, &format!("in a pattern, {construct}"));
        }
        // The first alternative makes it an error if a bracket would pair with one of the second.
        let anywhere = Constant::String(format!("{source}|.*(?:{source}).*").into());
        let text = Expression { at: text.at, form: Form::Apply(Function::AsciiLine, vec![text]) };
        Ok(Condition::Test(
            Test::Matches,
            [Expression { at, form: Form::Constant(anywhere) }, text],
        ))
    }

    fn file_option(&mut self, file: &mut Option<String>, layout: &mut Layout) -> Result<(), Fault> {
        let (at, key) = (self.at(), self.word()?);
        self.expect("=")?;
        if key == "format" {
            layout.formats = Some(if self.token() == Token::Sign("(") {
                self.enclosed(["(", ")"], Self::format)?
            } else {
                vec![self.format()?]
            });
            return Ok(());
        }
        let value = match self.token() {
            Token::Word(flag @ ("true" | "false")) => self.advance().map(|_| flag.to_string())?,
            _ => match self.expression()?.form {
                Form::Constant(Constant::String(text) | Constant::Name(text)) => text.to_string(),
                _ => return unsupported(at, &format!("this use of the option `{key}`")),
            },
        };
        match (key, &*value) {
            ("resource", _) if value.contains("://") => {
                return unsupported(at, "remote resources; download the file and name the copy");
            }
            ("resource", _) => *file = Some(value),
            ("base", _) => layout.base = Some(value),
            ("delimiter", _) => layout.delimiter = value,
            ("compression", "gzip" | "none") => layout.gzip = value == "gzip",
            ("ignore_headers", "true" | "false") => layout.header = Some(value == "true"),
            ("quoting", "true" | "false") => {
                (layout.quoting, layout.states_quoting) = (value == "true", true)
            }
            _ => return unsupported(at, &format!("the option `{key}={value}`")),
        }
        Ok(())
    }

    fn format(&mut self) -> Result<Format, Fault> {
        match (self.at(), self.word()?) {
            (_, "any") => Ok(Format::Any),
            (_, "string") => Ok(Format::String),
            (_, "int") => Ok(Format::Number),
            (_, "double") => Ok(Format::Float),
            (_, "skip") => Ok(Format::Skip),
            (at, other) => unsupported(at, &format!("the column format `{other}`")),
        }
    }
}

pub(super) fn is_test(word: &str) -> bool {
    TESTS.iter().any(|test| word.eq_ignore_ascii_case(test))
}

/// A test that is another with its sides swapped or its truth turned round.
pub(super) fn derived_test<'a>(name: &str, [a, b]: [Expression<'a>; 2]) -> Expression<'a> {
    let opposite = match name {
        "numgreater" => return Expression::apply(Function::Precedes, b, a),
        "numgreatereq" => Expression::apply(Function::Precedes, a, b),
        "numlesseq" => Expression::apply(Function::Precedes, b, a),
        _ => Expression::apply(Function::Equals, a, b),
    };
    Expression { at: opposite.at, form: Form::Apply(Function::Not, vec![opposite]) }
}

fn is_numeric(expression: &Expression) -> bool {
    match expression.form {
        Form::Apply(function, _) => {
            function.gives_number() || matches!(function, Function::Min | Function::Max)
        }
        Form::Constant(Constant::Number(_) | Constant::Float(_) | Constant::Double(_))
        | Form::Absolute(_) => true,
        _ => false,
    }
}

/// The same value if it is a number, and otherwise none.
pub(super) fn as_number(expression: Expression) -> Expression {
    let zero = Expression { at: expression.at, form: Form::Numeral(Numeral::Zero) };
    if is_numeric(&expression) {
        expression
    } else {
        Expression::apply(Function::Add, expression, zero)
    }
}

/// Nemo orders numbers only, so an ordering of two unknown values needs one to be a number.
pub(super) fn numeric_guard<'a>(sides: &[Expression<'a>; 2]) -> Option<Condition<'a>> {
    let needed = !sides.iter().any(is_numeric);
    needed.then(|| Condition::Equal([sides[0].clone(), as_number(sides[0].clone())]))
}

/// A variable that occurs in nothing but one negated atom stands for any value there.
pub(super) fn loosen_negations(clause: &mut Clause) {
    let in_heads = leaves(clause.heads.iter().flat_map(|head| &head.arguments));
    for body in &mut clause.bodies {
        let everywhere = uses(leaves_of(body).iter().chain(&in_heads).copied());
        for condition in body.iter_mut().map(Rc::make_mut) {
            let Condition::Lacks(atom) = condition else { continue };
            let here = uses(&atom.arguments);
            for argument in &mut atom.arguments {
                if let Some(name) = argument.variable().filter(|name| everywhere[name] == 1) {
                    clause.loosened.push((argument.at, name));
                    argument.form = Form::Wildcard;
                }
            }
            // Wildcards cannot say that two columns agree, but "the count is 0" can.
            if here.iter().any(|(name, &count)| count > 1 && everywhere[name] == count) {
                let at = atom.arguments[0].at;
                let body = vec![Rc::new(Condition::Holds(atom.clone()))];
                let count = Aggregate { fold: Fold::Sum, value: Expression::number(at, 1), body };
                let count = Expression { at, form: Form::Aggregate(Box::new(count)) };
                *condition = Condition::Equal([Expression::number(at, 0), count]);
            }
        }
    }
}

fn uses<'e, 'a: 'e>(all: impl IntoIterator<Item = &'e Expression<'a>>) -> HashMap<&'a str, usize> {
    let mut counts = HashMap::new();
    all.into_iter()
        .filter_map(Expression::variable)
        .for_each(|name| *counts.entry(name).or_default() += 1);
    counts
}
