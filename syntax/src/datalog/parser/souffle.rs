//! Soufflé's directives and qualified names, and the skipping of what is not supported.

use std::borrow::Cow;
use std::ops::Range;

use super::{Parser, Transfer};
use crate::datalog::ast::Clause;
use crate::datalog::choices::Construct;
use crate::datalog::fault::{Fault, fault, unsupported};
use crate::datalog::lexer::Token;
use crate::datalog::records::Layout;
use crate::datalog::types::Named;

/// Pragmas that leave the result as it is. A library is loaded only if the user names it.
const NEUTRAL_PRAGMAS: &[&str] = &[
    "RamSIPS",
    "SIPS",
    "auto-schedule",
    "compile",
    "disable-transformers",
    "emit-statistics",
    "inline-exclude",
    "jobs",
    "legacy",
    "libraries",
    "library-dir",
    "magic-transform",
    "magic-transform-exclude",
    "no-warn",
    "profile",
    "profile-frequency",
    "provenance",
    "suppress-warnings",
    "verbose",
];

/// An option's key with its place, and its value.
type Setting<'a> = ((usize, &'a str), String);

impl<'a> Parser<'a> {
    pub(super) fn souffle_directive(&mut self, name: &'a str) -> Result<(), Fault> {
        let at = self.at();
        self.advance()?;
        match name {
            "decl" => self.declaration(),
            "type" | "symbol_type" => self.type_definition("symbol"),
            "number_type" => self.type_definition("number"),
            "input" | "output" | "printsize" | "limitsize" => {
                let relations =
                    self.separated(",", |it| Ok((it.at(), it.relation()?.into_owned())))?;
                let has_options = self.token() == Token::Sign("(");
                let options =
                    if has_options { self.enclosed(["(", ")"], Self::option)? } else { Vec::new() };
                for relation in relations {
                    match self.transfer(name, relation.clone(), &options) {
                        Err(cause) if name != "output" && cause.is_unsupported() => {
                            self.directives.gaps.push((relation.1, cause));
                        }
                        result => result?,
                    }
                }
                Ok(())
            }
            "plan" => self.separated(",", Self::plan).map(drop),
            "pragma" => self.pragma(),
            "comp" | "init" | "override" => self.component_directive(name, at),
            "functor" => self.functor_declaration(),
            "lattice" => {
                self.word()?;
                self.expect("<>")?;
                self.skip_brackets()
            }
            _ => fault(
                at,
                format!("`.{name}` cannot come from a macro, and `.include` takes a string"),
            ),
        }
    }

    /// A name, perhaps after those of instances: `a.b.edge`.
    pub(super) fn qualified(&mut self) -> Result<Cow<'a, str>, Fault> {
        let mut name = Cow::Borrowed(self.word()?);
        while self.token() == Token::Sign(".") && matches!(self.peek(), Token::Word(_)) {
            self.advance()?;
            name.to_mut().push('.');
            name.to_mut().push_str(self.word()?);
        }
        Ok(name)
    }

    /// The full name of a relation.
    pub(super) fn relation(&mut self) -> Result<Cow<'a, str>, Fault> {
        let (at, written) = (self.at(), self.qualified()?);
        let full = self.components.relation(written.clone());
        self.note_full_name(at, &written, &full);
        if self.components.current.is_some() {
            self.relation_names.push((at, written.clone(), full.len() - written.len()));
        }
        Ok(full)
    }

    /// Keeps what the name that was just read stands for, to show a clause as its instance has it.
    pub(super) fn note_full_name(&mut self, at: usize, written: &str, full: &str) {
        if written != full {
            self.full_names.push((at..self.end, full.into()));
        }
    }

    /// Soufflé lets a later instance capture the names of a clause that is for an outer relation.
    /// No program means that, but it is what Soufflé computes.
    pub(super) fn refuse_captures(&mut self, heads: &[Range<usize>]) -> Result<(), Fault> {
        let names = std::mem::take(&mut self.relation_names);
        let in_heads = names.iter().filter(|it| heads.iter().any(|head| head.start == it.0));
        let head = in_heads.map(|it| it.2).min().unwrap_or(0);
        for (at, name, prefix) in names {
            if let Some(captor) = self.components.captor(&name, [head, prefix], at)? {
                return fault(
                    at,
                    format!(
                        "Soufflé would take this for `{captor}`, of a later instance; rename one of them"
                    ),
                );
            }
        }
        Ok(())
    }

    /// Drops the heads that are overridden, and writes the clause out with full names.
    pub(super) fn instantiate(&mut self, clause: &mut Clause<'a>, heads: &[Range<usize>]) {
        let is_kept =
            |head: &Range<usize>| !self.components.is_overridden(&self.lexer.text[head.clone()]);
        let written = |bytes: Range<usize>| {
            let (mut text, mut start) = (String::new(), bytes.start);
            for (name, full) in self.full_names.iter().filter(|it| bytes.contains(&it.0.start)) {
                text.extend([&self.lexer.text[start..name.start], full]);
                start = name.end;
            }
            text + &self.lexer.text[start..bytes.end]
        };
        let kept: Vec<_> = heads.iter().filter(|it| is_kept(it)).cloned().map(written).collect();
        let body = written(heads.last().map_or(clause.span.start, |it| it.end)..clause.span.end);
        clause.text = Some(kept.join(", ") + &body);
        let mut spans = heads.iter();
        clause.heads.retain(|_| spans.next().is_some_and(is_kept));
    }

    /// Notes that these relations need a construct that is not supported.
    pub(super) fn leave_out(&mut self, relations: &[Named], at: usize, construct: &str) {
        let gap = |relation: &Named| (relation.1.clone(), Fault::unsupported(at, construct));
        self.directives.gaps.extend(relations.iter().map(gap));
    }

    /// Skips a clause that has something unsupported, and notes that its heads need that.
    pub(super) fn skip_clause(&mut self, cause: &Fault) -> Result<(), Fault> {
        // Only where an atom can start is a dot part of a name.
        let (mut in_head, mut may_be_atom) = (true, true);
        loop {
            match self.token() {
                Token::End => return self.expected("`.`"),
                Token::Sign(".") => return self.advance().map(drop),
                Token::Sign("(" | "[" | "{") => self.skip_brackets()?,
                Token::Word(word)
                    if in_head || (may_be_atom && !matches!(word, "true" | "false")) =>
                {
                    let name = self.relation()?;
                    if in_head && !self.components.is_overridden(word) {
                        self.directives.gaps.push((name.into(), cause.clone()));
                    }
                }
                token => {
                    self.advance()?;
                    in_head &= token != Token::Sign(":-");
                    may_be_atom = matches!(token, Token::Sign(":-" | "," | ";" | "!" | ":" | "$"));
                    continue;
                }
            }
            may_be_atom = false;
        }
    }

    fn option(&mut self) -> Result<Setting<'a>, Fault> {
        let key = (self.at(), self.word()?);
        self.expect("=")?;
        let value = match self.token() {
            Token::Word(word) => word.into(),
            Token::Number(number) => number.to_string(),
            Token::String(inside) => self.unquote(inside)?.into(),
            _ => return self.expected("a value"),
        };
        self.advance().map(|_| (key, value))
    }

    pub(super) fn transfer(
        &mut self,
        directive: &str,
        (at, relation): Named,
        options: &[Setting],
    ) -> Result<(), Fault> {
        if directive == "printsize" {
            self.directives.printed_sizes.push((at, relation));
            return Ok(());
        }
        if directive == "limitsize" {
            let size = options.iter().find(|it| it.0.1 == "n").and_then(|it| it.1.parse().ok());
            let Some(size) = size else { return fault(at, "write the limit as `(n=1000)`") };
            self.declare(&relation, at..self.end, Construct::Limit(size));
            return Ok(());
        }
        for ((at, _), value) in options.iter().filter(|option| option.0.1 == "IO") {
            match &**value {
                "sqlite" => return unsupported(*at, "SQLite databases"),
                "json" | "jsonfile" => return unsupported(*at, "JSON files"),
                _ => {}
            }
        }
        let input = directive == "input";
        let (mut is_printed, mut stem) = (false, &relation);
        let (mut file, mut delimiter, mut layout) = (None, None, Layout::plain("\t"));
        for &((at, key), ref value) in options {
            let flag = || value.parse().or_else(|_| fault(at, "write `true` or `false` here"));
            match key {
                "IO" if value == "file" || (value == "stdout" && !input) => {
                    is_printed = value != "file"
                }
                "name" => stem = value,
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
            self.directives.printed.push((at, relation));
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
        let file = file.unwrap_or_else(|| format!("{stem}.{ending}"));
        list.push(Transfer { at, relation, file, is_asked_for: true, layout });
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
        self.directives.is_legacy |= name == "legacy";
        self.advance()?;
        if let Token::String(value) = self.token() {
            let relations = value.split(',').map(|it| it.trim().into());
            match name {
                "suppress-warnings" => self.directives.unwarned.extend(relations),
                "magic-transform" => self.directives.magic[0].extend(relations),
                "magic-transform-exclude" => self.directives.magic[1].extend(relations),
                _ => {}
            }
            self.advance()?;
        }
        Ok(())
    }
}
