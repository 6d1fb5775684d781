//! Soufflé's `.type` and `.decl`.

use std::rc::Rc;

use hashbrown::HashSet;
use whycert_certs::datalog::RelationId;

use super::Parser;
use crate::datalog::ast::{Atom, Clause, Condition, Expression, Form};
use crate::datalog::fault::{Fault, fault, unsupported};
use crate::datalog::lexer::Token;
use crate::datalog::types::{Definition, Named, Types};

/// Qualifiers that only say how to store or evaluate a relation.
const HINTS: &[&str] = &["brie", "btree", "btree_delete", "no_inline", "overridable"];

/// A column's name and type.
type Column<'a> = (&'a str, Named);

/// Types and declarations, which may come in any order.
#[derive(Default)]
pub(super) struct Declarations<'a> {
    types: Vec<(Named, Definition)>,
    relations: Vec<(usize, RelationId, Vec<Column<'a>>)>,
}

impl<'a> Parser<'a> {
    pub(super) fn type_definition(&mut self, implied: &str) -> Result<(), Fault> {
        let (at, name) = (self.at(), self.word()?);
        let name = self.components.declared(self.components.bound(name));
        let definition = if self.eat("<:")? {
            Definition::Subtype(self.type_name()?)
        } else if !self.eat("=")? {
            Definition::Subtype((at, implied.into()))
        } else if self.token() == Token::Sign("[") {
            Definition::Record(self.fields(["[", "]"])?)
        } else if self.token() == Token::Sign("@") || self.peek() == Token::Sign("{") {
            Definition::Branches(self.separated("|", |it| {
                it.annotations()?;
                let (at, name) = (it.at(), it.word()?);
                Ok(((at, format!("${}", it.components.declared(name))), it.fields(["{", "}"])?))
            })?)
        } else {
            Definition::Union(self.separated("|", Self::type_name)?)
        };
        self.declarations.types.push(((at, name), definition));
        Ok(())
    }

    /// The types of the fields of a record or a branch.
    fn fields(&mut self, [open, close]: [&'static str; 2]) -> Result<Vec<Named>, Fault> {
        self.expect(open)?;
        self.annotations()?;
        let field = |it: &mut Self| {
            it.annotations()?;
            it.word()?;
            it.expect(":")?;
            it.type_name()
        };
        let is_empty = self.token() == Token::Sign(close);
        let fields = if is_empty { Vec::new() } else { self.separated(",", field)? };
        self.expect(close).map(|()| fields)
    }

    pub(super) fn type_name(&mut self) -> Result<Named, Fault> {
        let (at, name) = (self.at(), self.qualified()?);
        let full = self.components.type_name(&name);
        self.note_full_name(at, &name, &full);
        Ok((at, full))
    }

    pub(super) fn declaration(&mut self) -> Result<(), Fault> {
        let names = self.separated(",", |it| Ok((it.at(), it.word()?)))?;
        let names: Vec<_> = names.iter().map(|it| (it.0, self.components.declared(it.1))).collect();
        if self.token() == Token::Sign("=") {
            return unsupported(self.at(), "`debug_delta`");
        }
        let columns = self.enclosed(["(", ")"], |it| {
            it.annotations()?;
            let name = it.word()?;
            it.expect(":")?;
            let column = (name, it.type_name()?);
            if it.eat("<>")? {
                it.leave_out(&names, column.1.0, "lattices");
            }
            Ok(column)
        })?;
        let mut relations = Vec::new();
        for (at, name) in &names {
            let relation = self.signature.to_mut().mention(name, columns.len(), *at)?;
            self.allowance.spend(columns.len(), *at)?;
            self.declarations.relations.push((*at, relation, columns.clone()));
            relations.push(relation);
        }
        for (position, (name, (at, _))) in columns.iter().enumerate() {
            if columns[..position].iter().any(|earlier| earlier.0 == *name) {
                return fault(*at, format!("two columns have the name `{name}`"));
            }
        }
        // A word before `(` or `.` starts the next clause.
        let mut ignores_choice = None;
        while let Token::Word(qualifier) = self.token()
            && !matches!(self.peek(), Token::Sign("(" | "."))
        {
            let span = self.lexer.span.clone();
            ignores_choice =
                ignores_choice.or(["eqrel", "inline"].contains(&qualifier).then_some(qualifier));
            match qualifier {
                "choice" => {
                    if let Some(other) = ignores_choice {
                        let construct = format!(
                            "a `choice-domain` of an `{other}` relation, which Soufflé does not keep to"
                        );
                        self.leave_out(&names, span.start, &construct);
                    }
                    self.choice_domain(&names, &Vec::from_iter(columns.iter().map(|it| it.0)))?;
                    continue;
                }
                "magic" | "no_magic" => {
                    let list = &mut self.directives.magic[usize::from(qualifier == "no_magic")];
                    list.extend(names.iter().map(|it| it.1.clone()));
                }
                "input" | "output" | "printsize" => {
                    names
                        .iter()
                        .try_for_each(|name| self.transfer(qualifier, name.clone(), &[]))?;
                }
                "inline" => {
                    let shapes = &mut self.signature.to_mut().shapes;
                    relations.iter().for_each(|&it| shapes[it].is_inline = true);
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

    /// Gives every column its type.
    pub(super) fn apply_declarations(&mut self) -> Result<(), Fault> {
        let Declarations { types, relations } = std::mem::take(&mut self.declarations);
        let types = Types::new(&types)?;
        for (at, relation, columns) in relations {
            let name = self.signature.shape(relation).name.clone();
            let (mut ids, mut kinds) = (Vec::new(), Vec::new());
            for (column, (at, of)) in columns {
                let id = types.known(&of, at)?;
                ids.push(id);
                kinds.push((column.into(), types.get(id).kind));
            }
            let shape = &mut self.signature.to_mut().shapes[relation];
            shape.types = ids;
            if shape.columns.replace(kinds).is_some() {
                return fault(at, format!("`{name}` is declared twice"));
            }
        }
        self.signature.to_mut().types = types;
        let [asked, ruled_out] = self.directives.magic.each_ref().map(HashSet::<_>::from_iter);
        for shape in &mut self.signature.to_mut().shapes {
            let has =
                |all: &HashSet<&String>| all.contains(&shape.name) || all.contains(&"*".to_owned());
            shape.is_magic = has(&asked) && !has(&ruled_out);
        }
        match self.signature.shapes.iter().find(|shape| shape.columns.is_none()) {
            Some(shape) => {
                let hint = self.signature.suggestion(&shape.name);
                fault(shape.at, format!("`{}` has no `.decl`{hint}", shape.name))
            }
            None => Ok(()),
        }
    }
}

/// `r(x, z) :- r(z, x); r(x, y), r(y, z).` Reflexivity follows.
fn equivalence<'a>(relation: RelationId, span: std::ops::Range<usize>) -> Clause<'a> {
    let variable = |name| Expression { at: span.start, form: Form::Variable(name) };
    let atom = |from, to| Atom { relation, arguments: vec![variable(from), variable(to)] };
    let holds = |from, to| Rc::new(Condition::Holds(atom(from, to)));
    let bodies = vec![vec![holds("z", "x")], vec![holds("x", "y"), holds("y", "z")]];
    Clause::new(span.clone(), vec![atom("x", "z")], bodies)
}
