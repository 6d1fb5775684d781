//! What each mark and each role sets off.

use std::cell::RefCell;
use std::ops::Range;

use rustc_hash::FxHashMap;
use whycert_certs::dl::{ConceptId, Expression, Law, Literal, Ontology, PartId, Role, State};

use super::automaton::{ACCEPT, Automaton, START};
use super::grammar::Grammar;

/// What the search says of an element: that it is in some expression.
pub type Mark = u32;
/// A mark, and whether the element has it.
pub type Signed = (Mark, bool);

pub const THING: Mark = 0;
pub const LITERAL: Mark = 2;

/// What an element with a mark must do, beyond satisfying clauses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Obligation {
    None,
    /// Have so many successors with the filler's mark.
    AtLeast {
        concept: ConceptId,
        count: u32,
        role: Role,
        filler: Mark,
    },
    /// Have fewer than so many.
    Fewer {
        concept: ConceptId,
        count: u32,
        role: Role,
        filler: Mark,
    },
    /// Be its own successor.
    Loop(Role),
    /// Be this individual.
    Nominal(ConceptId),
    /// Be one of so many data values.
    Scarce(ConceptId, u32),
}

pub struct MarkInfo {
    /// The expression, or else the image that it is the target of.
    pub meaning: Result<Expression, u32>,
    /// The concept, if a model lists its elements.
    pub name: Option<ConceptId>,
    pub obligation: Obligation,
    /// Among the marks of a clause, the one with the least is tried first.
    pub reluctance: u8,
    /// Whether anything follows from it.
    pub is_premise: bool,
    /// The clauses to look at when it is put: those of which it is the rarest premise.
    pub clauses: Vec<u32>,
    /// The images that it is the source of.
    pub images: Vec<u32>,
    /// Its positions in `Disjoint` parts.
    pub apart: Vec<(PartId, u32)>,
    /// The marks whose obligation is to have few successors with this one, each with its role.
    pub counted_by: Vec<(Role, Mark)>,
}

impl MarkInfo {
    pub const fn new(meaning: Result<Expression, u32>, reluctance: u8) -> MarkInfo {
        MarkInfo {
            meaning,
            name: None,
            obligation: Obligation::None,
            reluctance,
            is_premise: false,
            clauses: Vec::new(),
            images: Vec::new(),
            apart: Vec::new(),
            counted_by: Vec::new(),
        }
    }
}

/// That of the inner states of automata, which only move along edges.
static INNER_STATE: MarkInfo = MarkInfo::new(Err(u32::MAX), 1);

/// What is true of each element.
pub struct Clause {
    pub literals: Vec<Signed>,
    pub reason: Reason,
}

pub enum Reason {
    /// These laws at the element, in turn, contradict its negation.
    Laws(Vec<Law>),
    /// The mark is of the successors of what is outside this `AtLeast(1, r, C)`: they lack `C`.
    Only(ConceptId, Mark),
}

/// All that a role leads to from the elements with a mark. Each state of its automaton has a mark.
#[derive(Clone, Copy)]
pub struct Image {
    pub role: Role,
    pub source: Mark,
    pub target: Mark,
    /// The first mark of the other states.
    pub others: Mark,
}

impl Image {
    pub fn mark(&self, state: State) -> Mark {
        match state {
            START => self.source,
            ACCEPT => self.target,
            _ => self.others + state - 2,
        }
    }
}

/// A DL-safe rule, with the mark for each of its literals that is about a class.
pub struct Rule<'a> {
    pub part: PartId,
    pub variables: u32,
    pub clause: &'a [Literal],
    pub marks: Vec<Option<Signed>>,
}

/// What the parts have become.
#[derive(Default)]
pub struct Compiled<'a> {
    pub marks: Vec<MarkInfo>,
    pub names: FxHashMap<ConceptId, Mark>,
    pub clauses: Vec<Clause>,
    pub images: Vec<Image>,
    /// The target of each image, by its role and source.
    pub targets: FxHashMap<(Role, Mark), Mark>,
    /// The roles of images, each with itself or its inverse: the one that the kernel follows.
    pub shown: Vec<(Role, Role)>,
    pub chains: Vec<(PartId, &'a [Role], Role)>,
    pub disjoint_roles: Vec<(PartId, &'a [Role])>,
    /// The marks that detect an element that is its own successor.
    pub loops: Vec<(Role, Mark)>,
    pub rules: Vec<Rule<'a>>,
    /// The roles that something puts on edges.
    pub used: Vec<Role>,
    /// The roles that are put on each edge that they hold of, since something looks for them.
    pub watched: Vec<Role>,
}

/// One transition of one image: a mark moves along an edge with the role.
#[derive(Clone, Copy)]
pub struct Flow {
    pub image: u32,
    pub from: State,
    pub role: Role,
    pub to: State,
    pub target: Mark,
}

/// What an edge with one role sets off.
#[derive(Clone, Default)]
pub struct RoleInfo<'a> {
    /// The other watched roles that hold it.
    pub above: Vec<Role>,
    /// The `DisjointRoles` parts that it is in, with its position.
    pub apart: Vec<(PartId, &'a [Role], u32)>,
    /// The marks that detect a loop with it.
    pub loops: Vec<Mark>,
    /// The marks of the successors by it that something counts.
    pub counted: Vec<Mark>,
    /// If it can be on an edge: one bit, which few other roles have.
    bit: RoleBits,
}

type RoleBits = u128;

pub struct Index<'a> {
    pub ontology: &'a Ontology,
    pub compiled: Compiled<'a>,
    pub grammar: RefCell<Grammar>,
    pub automata: FxHashMap<Role, Automaton>,
    pub roles: Vec<RoleInfo<'a>>,
    /// Whether a key has a data property, so that it matters which objects share a value.
    pub has_data_keys: bool,
    /// For each mark of an inner state, which follow all others, its image.
    owners: Vec<u32>,
    /// For each mark, the [`RoleInfo::bit`] of each role that it moves along.
    moves: Vec<RoleBits>,
}

/// The flows that have been looked up so far.
#[derive(Default)]
pub struct Flows {
    pub all: Vec<Flow>,
    ranges: FxHashMap<(Mark, Role), Range<u32>>,
}

impl<'a> Index<'a> {
    pub fn new(ontology: &'a Ontology, mut compiled: Compiled<'a>) -> Index<'a> {
        choose_triggers(&mut compiled);
        let count = 2 * ontology.properties.len();
        let mut grammar = Grammar::new(&compiled.chains, &compiled.used, count);
        compiled.shown.sort_unstable();
        compiled.shown.dedup();
        let (mut roles, mut is_watched) = (vec![RoleInfo::default(); count], vec![false; count]);
        let live = (0..).map(Role).zip(&mut roles).filter(|it| grammar.has_pairs(it.0));
        live.zip((0..RoleBits::BITS).cycle()).for_each(|((_, info), bit)| info.bit = 1 << bit);
        let (mut automata, mut owners) = (FxHashMap::default(), Vec::new());
        let (mut moves, mut leaving) = (vec![0; compiled.marks.len()], FxHashMap::default());
        for (id, image) in (0..).zip(&mut compiled.images) {
            let automaton = automata
                .entry(image.role)
                .or_insert_with(|| Automaton::new(image.role, &mut grammar));
            let leaving: &Vec<RoleBits> = leaving.entry(image.role).or_insert_with(|| {
                let mut bits = vec![0; automaton.states.len()];
                for &(from, role, _) in &automaton.transitions {
                    bits[from as usize] |= roles[role.0 as usize].bit;
                }
                bits
            });
            image.others = moves.len() as Mark;
            owners.extend(automaton.states[2..].iter().map(|_| id));
            moves.extend(&leaving[2..]);
            moves[image.source as usize] |= leaving[START as usize];
            moves[image.target as usize] |= leaving[ACCEPT as usize];
        }

        compiled.watched.iter().for_each(|it| is_watched[it.property() as usize] = true);
        for (role, info) in (0..).map(Role).zip(&mut roles) {
            if grammar.has_pairs(role) {
                let above = grammar.made_by(&[role]);
                info.above.extend(
                    above
                        .iter()
                        .map(|it| it.0)
                        .filter(|&it| it != role && is_watched[it.property() as usize]),
                );
            }
        }
        for &(part, members) in &compiled.disjoint_roles {
            (0..).zip(members).for_each(|(position, role)| {
                roles[role.0 as usize].apart.push((part, members, position))
            });
        }
        compiled.loops.iter().for_each(|&(role, mark)| roles[role.0 as usize].loops.push(mark));
        for (mark, info) in (0..).zip(&compiled.marks) {
            info.counted_by.iter().for_each(|it| roles[it.0.0 as usize].counted.push(mark));
        }
        let is_data = |role: Role| ontology.domain(role) == Some(whycert_certs::dl::LITERAL);
        let has_data_keys =
            compiled.chains.iter().any(|it| matches!(it.1, [_, back] if is_data(*back)));
        let grammar = RefCell::new(grammar);
        Index { ontology, compiled, grammar, automata, roles, has_data_keys, owners, moves }
    }

    pub fn info(&self, mark: Mark) -> &MarkInfo {
        self.compiled.marks.get(mark as usize).unwrap_or(&INNER_STATE)
    }

    pub fn mark_count(&self) -> usize {
        self.moves.len()
    }

    pub fn moves(&self, mark: Mark) -> bool {
        self.moves[mark as usize] != 0
    }

    /// The image and the state, other than the first, that the mark is of.
    pub fn state(&self, mark: Mark) -> Option<(u32, State)> {
        match self.compiled.marks.get(mark as usize) {
            Some(info) => info.meaning.err().map(|image| (image, ACCEPT)),
            None => {
                let image = self.owners[mark as usize - self.compiled.marks.len()];
                Some((image, mark - self.compiled.images[image as usize].others + 2))
            }
        }
    }

    /// The positions in `flows.all` of what the mark puts on the far end of an edge with the role.
    #[inline]
    pub fn flows(&self, mark: Mark, role: Role, flows: &mut Flows) -> Range<u32> {
        let may_move = self.moves[mark as usize] & self.roles[role.0 as usize].bit != 0;
        if may_move { self.look_up_flows(mark, role, flows) } else { 0..0 }
    }

    fn look_up_flows(&self, mark: Mark, role: Role, flows: &mut Flows) -> Range<u32> {
        let Flows { all, ranges } = flows;
        let range = ranges.entry((mark, role)).or_insert_with(|| {
            let start = all.len() as u32;
            let sourced = self.info(mark).images.iter().map(|&image| (image, START));
            for (id, from) in sourced.chain(self.state(mark)) {
                let image = &self.compiled.images[id as usize];
                let next = self.automata[&image.role].next(from, role);
                all.extend(next.map(|to| Flow {
                    image: id,
                    from,
                    role,
                    to,
                    target: image.mark(to),
                }));
            }
            start..all.len() as u32
        });
        range.clone()
    }

    /// `Thing` or `Literal`: the mark of what the role leads from.
    pub fn domain(&self, role: Role) -> Mark {
        if self.ontology.domain(role) == Some(whycert_certs::dl::LITERAL) { LITERAL } else { THING }
    }
}

/// A clause is true of an element that lacks any one of its premises, so it waits for the rarest.
fn choose_triggers(Compiled { marks, clauses, .. }: &mut Compiled) {
    let premises = |clause: &Clause| {
        Vec::from_iter(clause.literals.iter().filter(|it| !it.1).map(|it| it.0 as usize))
    };
    let mut uses = vec![0_usize; marks.len()];
    clauses.iter().flat_map(premises).for_each(|mark| uses[mark] += 1);
    (uses[THING as usize], uses[LITERAL as usize]) = (usize::MAX, usize::MAX);
    for (id, clause) in (0..).zip(clauses.iter()) {
        let rarest = premises(clause).into_iter().min_by_key(|&mark| uses[mark]);
        marks[rarest.expect("each clause has a premise")].clauses.push(id);
    }
}
