//! Soufflé's types: subtypes and unions of `number` and `symbol`.

use hashbrown::HashMap;

use super::MAX_NESTING;
use super::fault::{Fault, fault};
use super::signature::{Kind, suggestion};

/// A position in [`Types`].
pub(super) type TypeId = usize;

/// A name, with its instance's in front, and where it is written.
pub(super) type Named = (usize, String);

/// What a `.type` says.
pub(super) enum Definition {
    Subtype(Named),
    /// With one member, an alias.
    Union(Vec<Named>),
    /// Of this construct. That is no error until a relation that is needed has the type.
    Unsupported(&'static str),
}

#[derive(Clone, Debug)]
pub(super) struct Type {
    pub name: String,
    /// Or the construct that is not supported.
    pub kind: Result<Kind, &'static str>,
    /// The types that are no unions and that it is the union of. Just itself, if it is one of those.
    pub members: Vec<TypeId>,
    supertype: Option<TypeId>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Types {
    ids: HashMap<String, TypeId>,
    all: Vec<Type>,
}

impl Types {
    /// The built-in types and these, which may come in any order.
    pub fn new(definitions: &[(Named, Definition)]) -> Result<Types, Fault> {
        let mut types = Types::default();
        for (name, kind) in [
            ("number", Ok(Kind::Number)),
            ("symbol", Ok(Kind::Symbol)),
            ("float", Err("floats")),
            ("unsigned", Err("unsigned numbers")),
        ] {
            types.add(&(0, name.into()), kind, None, None)?;
        }
        let mut waiting: Vec<_> = definitions.iter().collect();
        for _ in 0..MAX_NESTING {
            let (ready, rest): (Vec<_>, _) = waiting.into_iter().partition(|(_, definition)| {
                definition.parts().iter().all(|part| types.ids.contains_key(&part.1))
            });
            waiting = rest;
            ready.into_iter().try_for_each(|(name, definition)| types.define(name, definition))?;
        }
        let Some(((at, name), definition)) = waiting.first() else { return Ok(types) };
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
        let kind = match definition {
            Definition::Unsupported(construct) => Err(*construct),
            _ if parts.iter().all(|part| part.kind == parts[0].kind) => parts[0].kind,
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

    fn add(
        &mut self,
        (at, name): &Named,
        kind: Result<Kind, &'static str>,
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
            Definition::Unsupported(_) => &[],
        }
    }
}
