//! Soufflé's directives: types, declarations, input and output.

use std::rc::Rc;

use hashbrown::HashMap;
use whycert_certs::datalog::RelationId;

use super::{MAX_NESTING, Parser, Transfer};
use crate::datalog::ast::{Atom, Clause, Condition, Expression, Form};
use crate::datalog::fault::{Fault, fault, unsupported};
use crate::datalog::lexer::Token;
use crate::datalog::records::Layout;
use crate::datalog::signature::{Kind, Signature, suggestion};

/// Qualifiers that only say how to store or evaluate a relation.
const HINTS: &[&str] =
    &["brie", "btree", "btree_delete", "inline", "magic", "no_inline", "no_magic", "overridable"];

/// Pragmas that leave the result as it is.
const NEUTRAL_PRAGMAS: &[&str] = &[
    "RamSIPS",
    "SIPS",
    "disable-transformers",
    "inline-exclude",
    "jobs",
    "legacy",
    "magic-transform",
    "magic-transform-exclude",
    "no-warn",
    "profile",
    "provenance",
    "suppress-warnings",
    "verbose",
];

/// A name and where it is.
type Named<'a> = (usize, &'a str);

/// A column's name and type.
type Column<'a> = (&'a str, Named<'a>);

/// Types and declarations, which may come in any order.
#[derive(Default)]
pub(super) struct Declarations<'a> {
    /// Each type, with its supertype or the members of its union.
    types: Vec<(Named<'a>, Vec<Named<'a>>)>,
    relations: Vec<(usize, RelationId, Vec<Column<'a>>)>,
}

impl<'a> Parser<'a> {
    pub(super) fn souffle_directive(&mut self, name: &'a str) -> Result<(), Fault> {
        let at = self.at();
        self.advance()?;
        match name {
            "decl" => self.declaration(),
            "type" | "symbol_type" => self.type_definition("symbol"),
            "number_type" => self.type_definition("number"),
            "input" | "output" | "printsize" => {
                let relations = self.separated(",", Self::named)?;
                let has_options = self.token() == Token::Sign("(");
                let options =
                    if has_options { self.enclosed(["(", ")"], Self::option)? } else { Vec::new() };
                relations.into_iter().try_for_each(|it| self.transfer(name, it, &options))
            }
            "plan" => self.separated(",", Self::plan).map(drop),
            "pragma" => self.pragma(),
            "comp" | "init" | "override" => unsupported(at, &format!("components (`.{name}`)")),
            "functor" => unsupported(at, "user-defined functors"),
            "include" | "once" => fault(
                at,
                format!("`.{name}` cannot come from a macro, and `.include` takes a string"),
            ),
            _ => unsupported(at, &format!("`.{name}`")),
        }
    }

    fn named(&mut self) -> Result<Named<'a>, Fault> {
        Ok((self.at(), self.word()?))
    }

    fn type_definition(&mut self, implied: &'static str) -> Result<(), Fault> {
        let name = self.named()?;
        let members = if self.eat("<:")? || self.eat("=")? {
            if self.token() == Token::Sign("[") {
                return unsupported(self.at(), "records");
            }
            self.separated("|", Self::type_name)?
        } else {
            vec![(name.0, implied)]
        };
        if self.token() == Token::Sign("{") {
            return unsupported(name.0, "algebraic data types");
        }
        self.declarations.types.push((name, members));
        Ok(())
    }

    fn type_name(&mut self) -> Result<Named<'a>, Fault> {
        match self.named()? {
            (at, "float") => unsupported(at, "floats"),
            (at, "unsigned") => unsupported(at, "unsigned numbers"),
            (at, _) if self.token() == Token::Sign("<>") => unsupported(at, "lattices"),
            named => Ok(named),
        }
    }

    fn declaration(&mut self) -> Result<(), Fault> {
        let names = self.separated(",", Self::named)?;
        let columns = self.enclosed(["(", ")"], |it| {
            let name = it.word()?;
            it.expect(":")?;
            Ok((name, it.type_name()?))
        })?;
        let mut relations = Vec::new();
        for &(at, name) in &names {
            let relation = self.signature.to_mut().mention(name, columns.len(), at)?;
            self.allowance.spend(columns.len(), at)?;
            self.declarations.relations.push((at, relation, columns.clone()));
            relations.push(relation);
        }
        // A word before `(` starts the next clause.
        while let Token::Word(qualifier) = self.token()
            && self.peek() != Token::Sign("(")
        {
            let span = self.lexer.span.clone();
            match qualifier {
                "choice" => return unsupported(span.start, "`choice-domain`"),
                "input" | "output" | "printsize" => {
                    names.iter().try_for_each(|&name| self.transfer(qualifier, name, &[]))?;
                }
                "eqrel" if columns.len() == 2 => {
                    let clause = |&relation| equivalence(relation, span.clone());
                    self.implied.extend(relations.iter().map(clause));
                }
                "eqrel" => return fault(span.start, "an `eqrel` must have two columns"),
                _ if HINTS.contains(&qualifier) => {}
                _ => return self.expected("a qualifier or the next clause"),
            }
            self.advance()?;
        }
        Ok(())
    }

    fn option(&mut self) -> Result<(Named<'a>, String), Fault> {
        let key = self.named()?;
        self.expect("=")?;
        let value = match self.token() {
            Token::Word(word) => word.into(),
            Token::Number(number) => number.to_string(),
            Token::String(inside) => self.unquote(inside)?.into(),
            _ => return self.expected("a value"),
        };
        self.advance().map(|_| (key, value))
    }

    fn transfer(
        &mut self,
        directive: &str,
        (at, relation): Named,
        options: &[(Named, String)],
    ) -> Result<(), Fault> {
        if directive == "printsize" {
            self.directives.printed_sizes.push((at, relation.into()));
            return Ok(());
        }
        let input = directive == "input";
        let mut is_printed = false;
        let (mut file, mut delimiter, mut layout) = (None, None, Layout::plain("\t"));
        for &((at, key), ref value) in options {
            let flag = || value.parse().or_else(|_| fault(at, "write `true` or `false` here"));
            match key {
                "IO" if value == "file" || (value == "stdout" && !input) => {
                    is_printed = value != "file"
                }
                "filename" => file = Some(value.clone()),
                "delimiter" if !value.is_empty() => delimiter = Some(value.replace("\\t", "\t")),
                "headers" => layout.header = Some(flag()?),
                "compress" => layout.gzip = flag()?,
                "rfc4180" => (layout.quoting, layout.states_quoting) = (flag()?, true),
                "columns" if input => {
                    let fields = value.split(':').map(str::parse).collect::<Result<_, _>>();
                    layout.fields = Some(fields.or_else(|_| fault(at, "write columns as `2:0`"))?);
                }
                _ => return unsupported(at, &format!("the option `{key}={value}`")),
            }
        }
        if is_printed {
            self.directives.printed.push((at, relation.into()));
            return Ok(());
        }
        let usual = if layout.quoting { "," } else { "\t" };
        layout.delimiter = delimiter.unwrap_or(usual.into());
        layout.brackets = !layout.quoting && layout.delimiter.contains(',');
        let (ending, list) = match (input, layout.gzip) {
            (true, _) => ("facts", &mut self.directives.inputs),
            (false, false) => ("csv", &mut self.directives.outputs),
            (false, true) => ("csv.gz", &mut self.directives.outputs),
        };
        let file = file.unwrap_or_else(|| format!("{relation}.{ending}"));
        list.push(Transfer { at, relation: relation.into(), file, is_asked_for: true, layout });
        Ok(())
    }

    /// Skips `1: (2, 1)`.
    fn plan(&mut self) -> Result<(), Fault> {
        let number = |it: &mut Self| match it.token() {
            Token::Number(_) => it.advance(),
            _ => it.expected("a number"),
        };
        number(self)?;
        self.expect(":")?;
        self.enclosed(["(", ")"], number).map(drop)
    }

    fn pragma(&mut self) -> Result<(), Fault> {
        let Token::String(name) = self.token() else { return self.expected("a string") };
        if !NEUTRAL_PRAGMAS.contains(&name) {
            return unsupported(self.at(), &format!("the pragma `{name}`"));
        }
        self.advance()?;
        if let Token::String(_) = self.token() {
            self.advance()?;
        }
        Ok(())
    }
}

/// `r(x, z) :- r(z, x); r(x, y), r(y, z).` Reflexivity follows.
fn equivalence<'a>(relation: RelationId, span: std::ops::Range<usize>) -> Clause<'a> {
    let variable = |name| Expression { at: span.start, form: Form::Variable(name) };
    let atom = |from, to| Atom { relation, arguments: vec![variable(from), variable(to)] };
    let holds = |from, to| Rc::new(Condition::Holds(atom(from, to)));
    let bodies = vec![vec![holds("z", "x")], vec![holds("x", "y"), holds("y", "z")]];
    Clause { heads: vec![atom("x", "z")], bodies, span }
}

impl Declarations<'_> {
    /// Gives every type and column its kind.
    pub fn apply(&self, signature: &mut Signature) -> Result<(), Fault> {
        signature.types = self.kinds()?;
        for (at, relation, columns) in &self.relations {
            let column = |&(name, of): &Column| Ok((name.into(), signature.kind(of.1, of.0)?));
            let columns = columns.iter().map(column).collect::<Result<_, Fault>>()?;
            let shape = &mut signature.shapes[*relation as usize];
            if shape.columns.replace(columns).is_some() {
                return fault(*at, format!("`{}` is declared twice", shape.name));
            }
        }
        match signature.shapes.iter().find(|shape| shape.columns.is_none()) {
            Some(shape) => {
                let hint = signature.suggestion(&shape.name);
                fault(shape.at, format!("`{}` has no `.decl`{hint}", shape.name))
            }
            None => Ok(()),
        }
    }

    fn kinds(&self) -> Result<HashMap<String, Kind>, Fault> {
        let mut kinds: HashMap<String, Kind> =
            [("number".into(), Kind::Number), ("symbol".into(), Kind::Symbol)].into();
        let mut waiting: Vec<_> = self.types.iter().collect();
        for _ in 0..MAX_NESTING {
            let (ready, rest): (Vec<_>, _) = waiting.into_iter().partition(|(_, members)| {
                members.iter().all(|member| kinds.contains_key(member.1))
            });
            waiting = rest;
            for ((at, name), members) in ready {
                let kind = kinds[members[0].1];
                if members.iter().any(|member| kinds[member.1] != kind) {
                    return fault(*at, format!("the union `{name}` mixes numbers and symbols"));
                }
                if kinds.insert((*name).into(), kind).is_some() {
                    return fault(*at, format!("the type `{name}` is defined twice"));
                }
            }
        }
        let Some(((at, name), members)) = waiting.first() else { return Ok(kinds) };
        let defined = || self.types.iter().map(|it| it.0.1).chain(["number", "symbol"]);
        match members.iter().find(|member| defined().all(|name| name != member.1)) {
            Some((at, name)) => {
                fault(*at, format!("unknown type `{name}`{}", suggestion(name, defined())))
            }
            None => {
                let limit = format!("the limit of {MAX_NESTING} steps");
                fault(
                    *at,
                    format!(
                        "the type `{name}` does not lead to `number` or `symbol` within {limit}"
                    ),
                )
            }
        }
    }
}
