//! Soufflé's types: subtypes and unions of the built-in ones, records and algebraic data types.

use hashbrown::HashMap;

use super::MAX_NESTING;
use super::fault::{Fault, fault};
use super::signature::{Kind, suggestion};
use crate::counted;

/// A position in [`Types`].
pub(super) type TypeId = usize;

/// A name, with its instance's in front, and where it is written.
pub(super) type Named = (usize, String);

/// What a `.type` says.
pub(super) enum Definition {
    Subtype(Named),
    /// With one member, an alias.
    Union(Vec<Named>),
    /// The types of the fields.
    Record(Vec<Named>),
    /// The name of each, with its `$`, and the types of its fields.
    Branches(Vec<(Named, Vec<Named>)>),
}

#[derive(Clone, Debug)]
pub(super) struct Type {
    pub name: String,
    pub kind: Kind,
    /// The record or algebraic type whose values it has. Just itself, if it is one of those.
    pub structure: Option<TypeId>,
    /// The types that are no unions and that it is the union of. Just itself, if it is one of those.
    pub members: Vec<TypeId>,
    supertype: Option<TypeId>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Types {
    ids: HashMap<String, TypeId>,
    all: Vec<Type>,
    /// The types of the fields of each record type.
    records: HashMap<TypeId, Vec<TypeId>>,
    /// The type of each branch, and those of its fields.
    branches: HashMap<String, (TypeId, Vec<TypeId>)>,
}

impl Types {
    /// The built-in types and these, which may come in any order.
    pub fn new(definitions: &[(Named, Definition)]) -> Result<Types, Fault> {
        let mut types = Types::default();
        for (name, kind) in [
            ("number", Kind::Number),
            ("symbol", Kind::Symbol),
            ("float", Kind::Float),
            ("unsigned", Kind::Unsigned),
        ] {
            types.add(&(0, name.into()), (kind, None), None, None)?;
        }
        let mut waiting: Vec<_> = definitions.iter().collect();
        for _ in 0..MAX_NESTING {
            let (ready, rest): (Vec<_>, _) = waiting.into_iter().partition(|(_, definition)| {
                definition.parts().iter().all(|part| types.ids.contains_key(&part.1))
            });
            waiting = rest;
            ready.into_iter().try_for_each(|(name, definition)| types.define(name, definition))?;
        }
        let Some(((at, name), definition)) = waiting.first() else {
            definitions.iter().try_for_each(|it| types.define_fields(it))?;
            return Ok(types);
        };
        let defined =
            || definitions.iter().map(|it| &*it.0.1).chain(types.all.iter().map(|it| &*it.name));
        match definition.parts().iter().find(|part| defined().all(|name| name != part.1)) {
            Some((at, name)) => {
                fault(*at, format!("unknown type `{name}`{}", suggestion(name, defined())))
            }
            None => {
                let end = format!("`number` or `symbol` within the limit of {MAX_NESTING} steps");
                fault(*at, format!("the type `{name}` does not lead to {end}"))
            }
        }
    }

    fn define(&mut self, name: &Named, definition: &Definition) -> Result<(), Fault> {
        let parts: Vec<_> =
            definition.parts().iter().map(|it| &self.all[self.ids[&it.1]]).collect();
        let values = |it: &Type| (it.kind, it.structure);
        let kind = match parts.first() {
            None => return self.add(name, (Kind::Record, Some(self.all.len())), None, None),
            Some(first) if parts.iter().all(|part| values(part) == values(first)) => values(first),
            _ => return fault(name.0, format!("the union `{}` mixes kinds of values", name.1)),
        };
        let mut members: Vec<_> = parts.iter().flat_map(|part| &part.members).copied().collect();
        members.sort_unstable();
        members.dedup();
        match (definition, &members[..]) {
            (Definition::Subtype(_), &[supertype]) => self.add(name, kind, None, Some(supertype)),
            _ => self.add(name, kind, Some(members), None),
        }
    }

    /// Fields come last, since they may be of any type, their own too.
    fn define_fields(
        &mut self,
        ((_, name), definition): &(Named, Definition),
    ) -> Result<(), Fault> {
        let id = self.ids[name];
        let known = |types: &Types, fields: &[Named]| {
            fields.iter().map(|(at, name)| types.known(name, *at)).collect::<Result<Vec<_>, _>>()
        };
        match definition {
            Definition::Record(fields) => _ = self.records.insert(id, known(self, fields)?),
            Definition::Branches(branches) => {
                for ((at, name), fields) in branches {
                    if self.branches.insert(name.clone(), (id, known(self, fields)?)).is_some() {
                        return fault(*at, format!("the branch `{name}` is defined twice"));
                    }
                }
            }
            Definition::Subtype(_) | Definition::Union(_) => {}
        }
        Ok(())
    }

    fn add(
        &mut self,
        (at, name): &Named,
        (kind, structure): (Kind, Option<TypeId>),
        members: Option<Vec<TypeId>>,
        supertype: Option<TypeId>,
    ) -> Result<(), Fault> {
        let id = self.all.len();
        if self.ids.insert(name.clone(), id).is_some() {
            return fault(*at, format!("the type `{name}` is defined twice"));
        }
        self.all.push(Type {
            name: name.clone(),
            kind,
            structure,
            members: members.unwrap_or(vec![id]),
            supertype,
        });
        Ok(())
    }

    pub fn known(&self, name: &str, at: usize) -> Result<TypeId, Fault> {
        let hint = || suggestion(name, self.all.iter().map(|it| &*it.name));
        self.ids
            .get(name)
            .map_or_else(|| fault(at, format!("unknown type `{name}`{}", hint())), |id| Ok(*id))
    }

    pub fn get(&self, id: TypeId) -> &Type {
        &self.all[id]
    }

    /// The algebraic type that has this branch.
    pub fn of_branch(&self, branch: &str) -> Result<TypeId, String> {
        let hint = || suggestion(branch, self.branches.keys().map(String::as_str));
        let found = self.branches.get(branch).map(|it| it.0);
        found.ok_or_else(|| format!("unknown branch `{branch}`{}", hint()))
    }

    /// The types of the fields of a value of the type `id`: of this branch, or else of a record.
    pub fn fields(&self, id: TypeId, branch: Option<&str>) -> Result<&[TypeId], String> {
        let Type { name, structure, .. } = &self.all[id];
        match branch {
            Some(branch) if Some(self.of_branch(branch)?) == *structure => {
                Ok(&self.branches[branch].1)
            }
            Some(branch) => Err(format!("`{branch}` is no branch of the type `{name}`")),
            None => (structure.and_then(|it| self.records.get(&it)).map(Vec::as_slice))
                .ok_or_else(|| format!("a record is no value of the type `{name}`")),
        }
    }

    /// The same, where `count` fields are written.
    pub fn counted_fields(
        &self,
        id: TypeId,
        branch: Option<&str>,
        count: usize,
    ) -> Result<&[TypeId], String> {
        let (fields, name) = (self.fields(id, branch)?, branch.unwrap_or(&self.all[id].name));
        if fields.len() == count {
            return Ok(fields);
        }
        Err(format!("`{name}` has {}, but {count} here", counted(fields.len(), "field")))
    }

    /// Whether a type that is no union lies within one of the `members`, which ascend.
    pub fn is_within(&self, id: TypeId, members: &[TypeId]) -> bool {
        std::iter::successors(Some(id), |&it| self.all[it].supertype)
            .any(|it| members.binary_search(&it).is_ok())
    }
}

impl Definition {
    fn parts(&self) -> &[Named] {
        match self {
            Definition::Subtype(supertype) => std::slice::from_ref(supertype),
            Definition::Union(members) => members,
            Definition::Record(_) | Definition::Branches(_) => &[],
        }
    }
}
