//! Expressions and axioms as one flat table, in which equal terms have one id.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::op::{Kind, Op, Rest};
use super::vocabulary::{LITERAL, STRING, THING};

/// A term's position in its table. Arguments come before the terms that have them.
pub type TermId = u32;

/// How deep expressions may be nested, and how long a property chain may be.
pub const MAX_NESTING: usize = 400;
/// How many terms one axiom may have when written out. RDF can share exponentially many.
pub const MAX_AXIOM_TERMS: u32 = 1 << 24;

#[derive(Clone, Debug)]
struct Node {
    op: Op,
    /// 0 for a leaf, else one more than the deepest argument.
    level: u16,
    size: u32,
    /// In `text` for a leaf, else in `args`.
    start: usize,
    len: u32,
}

impl Node {
    fn content(&self) -> Range<usize> {
        self.start..self.start + self.len as usize
    }
}

/// A table of terms.
#[derive(Clone, Debug, Default)]
pub struct Terms {
    nodes: Vec<Node>,
    args: Vec<TermId>,
    text: String,
    /// Each term with part of its hash, which saves hashing it again as the table grows.
    index: HashTable<(TermId, u32)>,
    hasher: DefaultHashBuilder,
}

fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Terms {
    /// An empty table that can take the terms of another without growing.
    pub(super) fn with_room_for(other: &Terms) -> Terms {
        Terms {
            nodes: Vec::with_capacity(other.nodes.capacity()),
            args: Vec::with_capacity(other.args.capacity()),
            text: String::with_capacity(other.text.capacity()),
            index: HashTable::with_capacity(other.index.len()),
            hasher: DefaultHashBuilder::default(),
        }
    }

    /// Every id.
    pub fn ids(&self) -> Range<TermId> {
        0..self.nodes.len() as TermId
    }

    /// A term's constructor.
    pub fn op(&self, term: TermId) -> Op {
        self.nodes[term as usize].op
    }

    /// A term's arguments. A leaf has none.
    pub fn args(&self, term: TermId) -> &[TermId] {
        let node = &self.nodes[term as usize];
        if node.op.is_leaf() { &[] } else { &self.args[node.content()] }
    }

    /// A leaf's string, such as an entity's IRI. Other terms have an empty one.
    pub fn text(&self, term: TermId) -> &str {
        let node = &self.nodes[term as usize];
        if node.op.is_leaf() { &self.text[node.content()] } else { "" }
    }

    /// 0 for a leaf, else one more than the level of the deepest argument.
    pub fn level(&self, term: TermId) -> usize {
        self.nodes[term as usize].level.into()
    }

    /// The leaf with this string, if the table has it.
    pub fn find_leaf(&self, op: Op, text: &str) -> Option<TermId> {
        let hash = self.hasher.hash_one((op, text)) as u32;
        self.find(hash, |term| self.op(term) == op && self.text(term) == text)
    }

    /// The leaf with this string: an entity by its IRI, a `Text`, or an axiom that is left out.
    pub fn leaf(&mut self, op: Op, text: &str) -> TermId {
        debug_assert!(op.is_leaf());
        let hash = self.hasher.hash_one((op, text)) as u32;
        self.find(hash, |term| self.op(term) == op && self.text(term) == text).unwrap_or_else(
            || {
                let start = self.text.len();
                self.text.push_str(text);
                self.push(hash, Node { op, level: 0, size: 1, start, len: text.len() as u32 })
            },
        )
    }

    /// A cardinality, from its decimal digits.
    pub fn number(&mut self, digits: &str) -> Result<TermId, String> {
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(format!("a cardinality is a whole number from 0 up, not {digits:?}"));
        }
        let digits = digits.trim_start_matches('0');
        Ok(self.leaf(Op::Number, if digits.is_empty() { "0" } else { digits }))
    }

    /// A literal with the IRI of its datatype.
    pub fn literal(&mut self, lexical: &str, datatype: &str) -> TermId {
        let args = [self.leaf(Op::Text, lexical), self.leaf(Op::Datatype, datatype)];
        self.intern(Op::TypedLiteral, &args)
    }

    /// A string with its language tag, which is empty if it has none.
    pub fn string(&mut self, text: &str, language: &str) -> TermId {
        if language.is_empty() {
            return self.literal(text, STRING);
        }
        let args = [self.leaf(Op::Text, text), self.leaf(Op::Text, language)];
        self.intern(Op::TaggedLiteral, &args)
    }

    /// A compound term, or what is wrong with its arguments. A cardinality may lack its filler.
    pub fn make(&mut self, op: Op, args: &[TermId]) -> Result<TermId, String> {
        let name = op.name();
        let (fixed, rest) = op.signature();
        if let (&[number, role], [Kind::Number, _, filler]) = (args, fixed) {
            let top = match filler {
                Kind::Class => self.leaf(Op::Class, THING),
                _ => self.leaf(Op::Datatype, LITERAL),
            };
            return self.make(op, &[number, role, top]);
        }
        for (position, &arg) in args.iter().enumerate() {
            let given = self.op(arg).kind();
            match op.wants(position) {
                Some(wanted) if wanted.admits(given) => {}
                Some(wanted) => {
                    return Err(format!("{name} needs {}, not {}", wanted.noun(), given.noun()));
                }
                None => return Err(format!("{name} has too many arguments")),
            }
        }
        if args.len() < fixed.len() + usize::from(rest != Rest::Nil) || op.is_leaf() {
            return Err(format!("{name} has too few arguments"));
        }
        if op == Op::ObjectPropertyChain && args.len() > MAX_NESTING {
            return Err(format!("this chain is longer than the limit of {MAX_NESTING}"));
        }
        let term = if let Rest::Bag(_) = rest {
            let (start, members) = args.split_at(fixed.len());
            let members = super::members::distinct(self, op, members)?;
            self.intern(op, &[start, &members].concat())
        } else {
            self.intern(op, args)
        };
        if self.level(term) > MAX_NESTING {
            return Err(format!("expressions are nested deeper than the limit of {MAX_NESTING}"));
        }
        if self.nodes[term as usize].size > MAX_AXIOM_TERMS {
            return Err(format!("{name} has more terms than the limit of {MAX_AXIOM_TERMS}"));
        }
        Ok(term)
    }

    /// A compound term whose arguments are known to fit.
    pub(super) fn intern(&mut self, op: Op, args: &[TermId]) -> TermId {
        let hash = self.hasher.hash_one((op, args)) as u32;
        self.find(hash, |term| self.op(term) == op && self.args(term) == args).unwrap_or_else(
            || {
                let (start, len) = (self.args.len(), args.len() as u32);
                let mut node = Node { op, level: 1, size: 1, start, len };
                for arg in args.iter().map(|&arg| &self.nodes[arg as usize]) {
                    node.level = node.level.max(arg.level.saturating_add(1));
                    node.size = node.size.saturating_add(arg.size);
                }
                self.args.extend_from_slice(args);
                self.push(hash, node)
            },
        )
    }

    /// The counterpart in this table of a term of another.
    pub(super) fn copy(&mut self, from: &Terms, term: TermId) -> TermId {
        let op = from.op(term);
        if op.is_leaf() {
            return self.leaf(op, from.text(term));
        }
        let args: Vec<TermId> = from.args(term).iter().map(|&arg| self.copy(from, arg)).collect();
        self.intern(op, &args)
    }

    /// The counterpart of a term of another table, if this one has it.
    pub(super) fn find_copy(&self, from: &Terms, term: TermId) -> Option<TermId> {
        let op = from.op(term);
        if op.is_leaf() {
            return self.find_leaf(op, from.text(term));
        }
        let args = from.args(term).iter().map(|&arg| self.find_copy(from, arg));
        self.find_compound(op, &args.collect::<Option<Vec<_>>>()?)
    }

    /// The same for every term of the other table.
    pub fn find_copies(&self, from: &Terms) -> Vec<Option<TermId>> {
        let (mut copies, mut args) = (Vec::<Option<TermId>>::new(), Vec::new());
        for term in from.ids() {
            args.clear();
            args.extend(from.args(term).iter().map_while(|&arg| copies[arg as usize]));
            copies.push(match from.op(term) {
                op if op.is_leaf() => self.find_leaf(op, from.text(term)),
                op => self.find_compound(op, &args).filter(|_| args.len() == from.args(term).len()),
            });
        }
        copies
    }

    fn find_compound(&self, op: Op, args: &[TermId]) -> Option<TermId> {
        let hash = self.hasher.hash_one((op, args)) as u32;
        self.find(hash, |term| self.op(term) == op && self.args(term) == args)
    }

    /// Whether the term is the entity with this IRI.
    pub(super) fn is(&self, term: TermId, iri: &str) -> bool {
        self.op(term).is_entity() && self.text(term) == iri
    }

    /// Calls `visit` on each leaf of the term as it is written out.
    pub(super) fn for_each_leaf(&self, term: TermId, visit: &mut impl FnMut(TermId)) {
        if self.op(term).is_leaf() {
            visit(term);
        }
        self.args(term).iter().for_each(|&arg| self.for_each_leaf(arg, visit));
    }

    /// The anonymous individuals in a term, once for each mention.
    pub(super) fn anonymous_in(&self, term: TermId) -> Vec<TermId> {
        let mut found = Vec::new();
        self.for_each_leaf(term, &mut |leaf| {
            found.extend((self.op(leaf) == Op::AnonymousIndividual).then_some(leaf));
        });
        found
    }

    fn find(&self, hash: u32, same: impl Fn(TermId) -> bool) -> Option<TermId> {
        self.index.find(spread(hash), |&(term, its)| its == hash && same(term)).map(|it| it.0)
    }

    fn push(&mut self, hash: u32, node: Node) -> TermId {
        let term = self.ids().end;
        self.nodes.push(node);
        self.index.insert_unique(spread(hash), (term, hash), |&(_, hash)| spread(hash));
        term
    }
}
