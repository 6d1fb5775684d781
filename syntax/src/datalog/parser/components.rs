//! Soufflé's components.
//!
//! 1. Where a `.comp` is met, only its outline is taken: its bases and the names that it declares.
//! 2. At the end of the text each `.init` is unfolded into the bodies that make up the instance.
//! 3. Each of those bodies is parsed. A name there means that of the innermost instance that
//!    declares it, or else the program's.

use std::borrow::Cow;
use std::collections::VecDeque;

use hashbrown::{HashMap, HashSet};

use super::{MAX_NESTING, Parser};
use crate::counted;
use crate::datalog::fault::{Fault, fault};
use crate::datalog::lexer::{Lexer, Token};
use crate::datalog::signature::suggestion;

/// The most text that all instances may have together, counting [`BODY_COST`] more for each body.
const MAX_INSTANTIATED: usize = 32 << 20;
const BODY_COST: usize = 512;

/// A position in [`Components::all`].
type ComponentId = usize;

/// What each parameter of a component stands for.
type Binding<'a> = HashMap<&'a str, &'a str>;

/// `Name<A, B>`
#[derive(Clone, Default)]
struct Reference<'a> {
    at: usize,
    name: &'a str,
    arguments: Vec<&'a str>,
}

/// The outline of a component, or of the program.
#[derive(Default)]
struct Component<'a> {
    head: Reference<'a>,
    bases: Vec<Reference<'a>>,
    enclosing: Option<ComponentId>,
    nested: HashMap<&'a str, ComponentId>,
    instances: Vec<(&'a str, Reference<'a>)>,
    /// Each with whether it is `overridable`.
    relations: Vec<(&'a str, bool)>,
    types: Vec<&'a str>,
    branches: Vec<&'a str>,
    overrides: Vec<(usize, &'a str)>,
    /// At the first token of the body, and at the one after its `}`.
    bounds: Option<[Lexer<'a>; 2]>,
}

/// A component's body as part of an instance.
pub(super) struct Body<'a> {
    component: ComponentId,
    /// The instance's full name and a dot.
    prefix: String,
    binding: Binding<'a>,
    /// The relations for which a derived component replaces its clauses.
    overridden: Vec<&'a str>,
}

pub(super) struct Components<'a> {
    /// The program first.
    all: Vec<Component<'a>>,
    /// The bodies that are still to be parsed, once the instances are unfolded.
    waiting: Option<VecDeque<Body<'a>>>,
    pub current: Option<Body<'a>>,
    /// The full names of all that instances declare.
    relations: HashSet<String>,
    types: HashSet<String>,
    branches: HashSet<String>,
    /// What has been counted towards [`MAX_INSTANTIATED`].
    instantiated: usize,
}

impl<'a> Parser<'a> {
    /// Takes what follows `.comp`, `.init` or `.override` in the program or in an instance.
    pub(super) fn component_directive(&mut self, name: &str, at: usize) -> Result<(), Fault> {
        let current = self.components.current.as_ref().map(|body| body.component);
        match (name, current) {
            ("comp", None) => self.outline(0),
            ("comp", Some(current)) => {
                let (name, all) = (self.word()?, &self.components.all);
                if let Some([_, after]) = &all[all[current].nested[name]].bounds {
                    self.lexer = after.clone();
                }
                Ok(())
            }
            ("init", None) => self.instance(0),
            ("init", Some(_)) => self.instantiation().map(drop),
            (_, None) => fault(at, "`.override` belongs in a component"),
            (_, Some(_)) => self.word().map(drop),
        }
    }

    fn reference(&mut self) -> Result<Reference<'a>, Fault> {
        let (at, name) = (self.at(), self.word()?);
        let has_arguments = self.token() == Token::Sign("<");
        let arguments =
            if has_arguments { self.enclosed(["<", ">"], Self::word)? } else { Vec::new() };
        Ok(Reference { at, name, arguments })
    }

    fn instantiation(&mut self) -> Result<(&'a str, Reference<'a>), Fault> {
        let name = self.word()?;
        self.expect("=")?;
        Ok((name, self.reference()?))
    }

    fn instance(&mut self, within: ComponentId) -> Result<(), Fault> {
        let instance = self.instantiation()?;
        self.components.all[within].instances.push(instance);
        Ok(())
    }

    fn outline(&mut self, enclosing: ComponentId) -> Result<(), Fault> {
        let (head, mut bases) = (self.reference()?, Vec::new());
        while self.eat(":")? || self.eat(",")? {
            bases.push(self.reference()?);
        }
        self.expect("{")?;
        let (id, start) = (self.components.all.len(), self.lexer.clone());
        if self.components.all[enclosing].nested.insert(head.name, id).is_some() {
            return fault(head.at, format!("the component `{}` is defined twice", head.name));
        }
        self.components.all.push(Component {
            head,
            bases,
            enclosing: Some(enclosing),
            ..Component::default()
        });
        let (mut open, mut last_declared) = (1, 0);
        while open > 0 {
            match self.advance()? {
                Token::End => return self.expected("`}`"),
                Token::Sign("{") => open += 1,
                Token::Sign("}") => open -= 1,
                Token::Directive("comp") => self.nested(|it| it.outline(id))?,
                Token::Directive("init") => self.instance(id)?,
                Token::Directive("override") => {
                    let relation = (self.at(), self.word()?);
                    self.components.all[id].overrides.push(relation);
                }
                Token::Directive("decl") => {
                    let names = self.separated(",", Self::word)?;
                    let relations = &mut self.components.all[id].relations;
                    last_declared = relations.len();
                    relations.extend(names.into_iter().map(|name| (name, false)));
                }
                Token::Word("overridable") => {
                    self.components.all[id].relations[last_declared..]
                        .iter_mut()
                        .for_each(|it| it.1 = true);
                }
                Token::Directive("type" | "number_type" | "symbol_type") => {
                    let name = self.word()?;
                    self.components.all[id].types.push(name);
                }
                Token::Word(name) if self.token() == Token::Sign("{") => {
                    self.components.all[id].branches.push(name);
                }
                _ => {}
            }
        }
        self.components.all[id].bounds = Some([start, self.lexer.clone()]);
        Ok(())
    }

    /// Moves to the start of the next body of an instance, if there is one.
    pub(super) fn next_body(&mut self) -> Result<bool, Fault> {
        let it = &mut self.components;
        if it.waiting.is_none() {
            it.waiting = Some(VecDeque::new());
            it.unfold_instances(0, "", &Binding::new(), 0)?;
        }
        it.current = it.waiting.as_mut().and_then(VecDeque::pop_front);
        let Some([start, end]) =
            it.current.as_ref().and_then(|body| it.all[body.component].bounds.as_ref())
        else {
            return Ok(false);
        };
        self.allowance.add_text(end.span.start - start.span.start);
        self.lexer = start.clone();
        Ok(true)
    }
}

impl<'a> Components<'a> {
    pub fn new() -> Components<'a> {
        Components {
            all: vec![Component::default()],
            waiting: None,
            current: None,
            relations: HashSet::new(),
            types: HashSet::new(),
            branches: HashSet::new(),
            instantiated: 0,
        }
    }

    fn spend(&mut self, bytes: usize, depth: usize, at: usize) -> Result<(), Fault> {
        self.instantiated += bytes;
        if depth > MAX_NESTING {
            fault(
                at,
                format!(
                    "components contain or inherit each other in a cycle, or deeper than the limit of {MAX_NESTING}"
                ),
            )
        } else if self.instantiated > MAX_INSTANTIATED {
            fault(at, "the instances of components expand past the limit here")
        } else {
            Ok(())
        }
    }

    /// Unfolds each `.init` of a component.
    fn unfold_instances(
        &mut self,
        id: ComponentId,
        prefix: &str,
        binding: &Binding<'a>,
        depth: usize,
    ) -> Result<(), Fault> {
        let mut names = HashSet::new();
        for (name, reference) in self.all[id].instances.clone() {
            if !names.insert(name) {
                return fault(reference.at, format!("there are two instances `{name}`"));
            }
            let (component, binding) = self.bind(&reference, id, binding, depth)?;
            let prefix = format!("{prefix}{name}.");
            self.unfold(Body { component, prefix, binding, overridden: Vec::new() }, depth + 1)?;
        }
        Ok(())
    }

    /// Queues a body after those of its own instances and of its bases.
    fn unfold(&mut self, body: Body<'a>, depth: usize) -> Result<(), Fault> {
        let Body { component: id, prefix, binding, overridden } = &body;
        let it = &self.all[*id];
        let length = it.bounds.as_ref().map_or(0, |[start, end]| end.span.start - start.span.start);
        let names = prefix.len() * (1 + it.relations.len() + it.types.len() + it.branches.len());
        self.spend(BODY_COST + length + names, depth, it.head.at)?;
        self.unfold_instances(*id, prefix, binding, depth)?;

        let it = &self.all[*id];
        for &(name, is_overridable) in &it.relations {
            if let Some((at, _)) = it.overrides.iter().find(|it| it.1 == name) {
                return fault(
                    *at,
                    format!("`{name}` is not inherited, so it cannot be overridden"),
                );
            }
            if !is_overridable && overridden.contains(&name) {
                return fault(
                    it.head.at,
                    format!(
                        "`{name}` is overridden, but this component does not declare it `overridable`"
                    ),
                );
            }
            self.relations.insert(format!("{prefix}{name}"));
        }
        let bound = it.types.iter().map(|name| binding.get(name).unwrap_or(name));
        self.types.extend(bound.map(|name| format!("{prefix}{name}")));
        self.branches.extend(it.branches.iter().map(|name| format!("{prefix}{name}")));

        let overridden: Vec<_> =
            it.overrides.iter().map(|it| it.1).chain(overridden.iter().copied()).collect();
        let scope = it.enclosing.unwrap_or(0);
        for base in it.bases.clone() {
            let (component, binding) = self.bind(&base, scope, binding, depth)?;
            let overridden = overridden.clone();
            self.unfold(
                Body { component, prefix: prefix.clone(), binding, overridden },
                depth + 1,
            )?;
        }
        self.waiting.get_or_insert_default().push_back(body);
        Ok(())
    }

    /// The component that a reference means, and what its parameters then stand for.
    fn bind(
        &mut self,
        reference: &Reference<'a>,
        scope: ComponentId,
        outer: &Binding<'a>,
        depth: usize,
    ) -> Result<(ComponentId, Binding<'a>), Fault> {
        let Reference { at, name, arguments } = reference;
        let Some(id) = self.find(reference, scope, outer, depth)? else {
            let name = outer.get(name).unwrap_or(name);
            let hint = suggestion(
                name,
                self.all[1..].iter().map(|it| it.head.name).filter(|it| it != name),
            );
            return fault(*at, format!("unknown component `{name}`{hint}"));
        };
        let parameters = &self.all[id].head.arguments;
        if parameters.len() != arguments.len() {
            return fault(
                *at,
                format!("`{name}` takes {}", counted(parameters.len(), "parameter")),
            );
        }
        let arguments = arguments.iter().map(|name| *outer.get(name).unwrap_or(name));
        Ok((id, parameters.iter().copied().zip(arguments).collect()))
    }

    /// Looks in a component, then in its bases, and then in the one around it.
    fn find(
        &mut self,
        reference: &Reference<'a>,
        scope: ComponentId,
        binding: &Binding<'a>,
        depth: usize,
    ) -> Result<Option<ComponentId>, Fault> {
        self.spend(8, depth, reference.at)?;
        let it = &self.all[scope];
        let found = it.nested.get(binding.get(reference.name).unwrap_or(&reference.name)).copied();
        let (None, Some(enclosing)) = (found, it.enclosing) else { return Ok(found) };
        for base in it.bases.clone() {
            // A parameter that has the name of a base can make a component seem to be its own.
            if let Some(base) = self.find(&base, enclosing, binding, depth + 1)?
                && base != scope
                && let Some(found) = self.find(reference, base, binding, depth + 1)?
            {
                return Ok(Some(found));
            }
        }
        self.find(reference, enclosing, binding, depth + 1)
    }

    /// The full name of something that the current body declares.
    pub fn declared(&self, name: &str) -> String {
        format!("{}{name}", self.current.as_ref().map_or("", |body| &body.prefix))
    }

    /// The name of a type, unless it is a parameter, and then what that stands for.
    pub fn bound<'n>(&self, name: &'n str) -> &'n str
    where
        'a: 'n,
    {
        self.current.as_ref().and_then(|body| body.binding.get(name)).copied().unwrap_or(name)
    }

    pub fn relation(&self, name: Cow<'a, str>) -> Cow<'a, str> {
        self.innermost(&name, &self.relations).map_or(name, Cow::Owned)
    }

    pub fn type_name(&self, name: &str) -> String {
        let name = self.bound(name);
        self.innermost(name, &self.types).unwrap_or_else(|| name.into())
    }

    pub fn branch_name(&self, name: &str) -> String {
        self.innermost(name, &self.branches).unwrap_or_else(|| name.into())
    }

    fn innermost(&self, name: &str, declared: &HashSet<String>) -> Option<String> {
        let prefix = &self.current.as_ref()?.prefix;
        let candidates =
            prefix.rmatch_indices('.').map(|(dot, _)| format!("{}{name}", &prefix[..=dot]));
        candidates.into_iter().find(|full| declared.contains(full))
    }

    /// A later instance that Soufflé takes a name to mean, in a clause whose head is declared outside
    /// the current one. The lengths are of the prefixes under which head and name are declared.
    pub fn captor(
        &mut self,
        name: &str,
        [head, own]: [usize; 2],
        at: usize,
    ) -> Result<Option<String>, Fault> {
        let Some(Body { prefix, .. }) = &self.current else { return Ok(None) };
        let outermost = prefix.find('.').map_or(0, |dot| dot + 1);
        let around = &prefix[..head.max(own).max(outermost)];
        let later = self.waiting.iter().flatten().take_while(|it| it.prefix.starts_with(around));
        let mut others =
            later.clone().filter(|it| around != prefix && !prefix.starts_with(&it.prefix));
        let found = others.find(|it| self.relations.contains(&format!("{}{name}", it.prefix)));
        let found = found.map(|it| format!("{}{name}", it.prefix));
        self.spend(later.count(), 0, at).map(|()| found)
    }

    /// Whether the current body's clauses are replaced for the head that the text starts with.
    /// Soufflé goes by the first word, wherever that is declared.
    pub fn is_overridden(&self, text: &str) -> bool {
        let word = text.split(|c: char| !(c.is_alphanumeric() || c == '_' || c == '?')).next();
        self.current.as_ref().zip(word).is_some_and(|(body, word)| body.overridden.contains(&word))
    }
}
