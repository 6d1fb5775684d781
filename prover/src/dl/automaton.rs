//! An automaton for the paths that make a role, in which each state is a class expression.
//!
//! It carries a class `S` along the role: state 0 is `S`, and state 1 is all that the role leads to
//! from `S`. A transition `P →r Q` is made only if `P ⊑ ∀r.Q` follows from the chains, so a proof
//! can use it. No edge is ever composed, and a transitive path costs no more than its length.

use rustc_hash::{FxHashMap, FxHashSet};
use whycert_certs::dl::{Role, State};

use super::grammar::Grammar;

pub const START: State = 0;
pub const ACCEPT: State = 1;

/// Chains that are not regular would need ever more states.
const MAX_STATES: usize = 500;
const MAX_EFFORT: usize = 50_000_000;

/// What a state stands for, in terms of an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Meaning {
    /// The class that is carried.
    Source,
    /// What the role leads to from the state: `∃r⁻.Q`.
    After(Role, State),
    /// What the role leads only into the state from: `∀r.Q`.
    Before(Role, State),
}

pub struct Automaton {
    pub states: Vec<Meaning>,
    /// Ascending.
    pub transitions: Vec<(State, Role, State)>,
    /// Whether it accepts every path. If not, it serves proofs but not models.
    pub is_closed: bool,
}

/// The last step in showing that each path of some roles from one state ends in another.
#[derive(Clone, Copy)]
pub enum Argument {
    /// The path is empty, and the states are one.
    Same,
    /// The first state is `After`: prolong the path backwards.
    Prepend(Role, State),
    /// The second state is `Before`: prolong the path.
    Append(Role, State),
    /// The first state is `Before` the role that so many roles at the path's start make.
    Leave(usize, Role, State),
    /// The second state is `After` the role that the path makes from this position on.
    Arrive(usize, Role, State),
}

impl Automaton {
    pub fn new(role: Role, grammar: &mut Grammar) -> Automaton {
        let states = vec![Meaning::Source, Meaning::After(role, START)];
        let first = (START, role, ACCEPT);
        let automaton = Automaton { states, transitions: vec![first], is_closed: true };
        let (known, valid) = (FxHashSet::from_iter([first]), FxHashMap::default());
        let limit = grammar.effort + MAX_EFFORT;
        let mut builder = Builder { automaton, grammar, known, valid, limit };
        let mut next = 0;
        while let Some(&(from, role, to)) = builder.automaton.transitions.get(next) {
            for position in builder.grammar.within(role).to_vec() {
                builder.read_chain(from, position, to);
            }
            next += 1;
        }
        builder.automaton.transitions.sort_unstable();
        builder.automaton
    }

    /// The states that follow.
    pub fn next(&self, state: State, role: Role) -> impl Iterator<Item = State> {
        let rest = &self.transitions
            [self.transitions.partition_point(|it| (it.0, it.1) < (state, role))..];
        rest.iter().take_while(move |it| (it.0, it.1) == (state, role)).map(|it| it.2)
    }

    /// Why each such path from the one state ends in the other, if it does.
    pub fn argue(
        &self,
        from: State,
        path: &[Role],
        to: State,
        grammar: &mut Grammar,
    ) -> Option<Argument> {
        let holds = |from, path: &[Role], to, grammar: &mut Grammar| {
            self.argue(from, path, to, grammar).is_some()
        };
        grammar.effort += 1;
        match (self.states[from as usize], self.states[to as usize]) {
            _ if from == to && path.is_empty() => Some(Argument::Same),
            (Meaning::After(role, earlier), _) => {
                holds(earlier, &[&[role], path].concat(), to, grammar)
                    .then_some(Argument::Prepend(role, earlier))
            }
            (_, Meaning::Before(role, later)) => {
                holds(from, &[path, &[role]].concat(), later, grammar)
                    .then_some(Argument::Append(role, later))
            }
            (first, last) => (1..=path.len()).find_map(|length| {
                let split = path.len() - length;
                if let Meaning::Before(role, later) = first
                    && grammar.makes(&path[..length], role)
                    && holds(later, &path[length..], to, grammar)
                {
                    return Some(Argument::Leave(length, role, later));
                }
                let Meaning::After(role, earlier) = last else { return None };
                (grammar.makes(&path[split..], role)
                    && holds(from, &path[..split], earlier, grammar))
                .then_some(Argument::Arrive(split, role, earlier))
            }),
        }
    }
}

struct Builder<'a> {
    automaton: Automaton,
    grammar: &'a mut Grammar,
    known: FxHashSet<(State, Role, State)>,
    valid: FxHashMap<(State, Role, State), bool>,
    /// The grammar's effort at which to give up.
    limit: usize,
}

impl Builder<'_> {
    /// Lets the chain lead from the one state to the other, by new states only if it must.
    fn read_chain(&mut self, from: State, chain: usize, to: State) {
        let (links, role) =
            (self.grammar.chains[chain].links.clone(), self.grammar.chains[chain].role);
        let path = match links[..] {
            [_] => Some(vec![from, to]),
            _ => self.path(from, &links, to, false).or_else(|| self.path(from, &links, to, true)),
        };
        let Some(path) = path.or_else(|| self.new_path(from, &links, role, to)) else {
            self.automaton.is_closed = false;
            return;
        };
        for (&link, ends) in links.iter().zip(path.windows(2)) {
            if self.known.insert((ends[0], link, ends[1])) {
                self.automaton.transitions.push((ends[0], link, ends[1]));
            }
        }
    }

    /// The states of a path that needs the fewest new transitions, or none unless it `may_add`.
    fn path(
        &mut self,
        from: State,
        links: &[Role],
        to: State,
        may_add: bool,
    ) -> Option<Vec<State>> {
        let mut best = vec![(0, vec![from])];
        for (position, &link) in links.iter().enumerate() {
            let ends = if position + 1 == links.len() {
                to..to + 1
            } else {
                0..self.automaton.states.len() as State
            };
            let mut longer = Vec::new();
            for end in ends {
                let extended = best.iter().filter_map(|(cost, path)| {
                    let transition = (path[position], link, end);
                    let is_known = self.known.contains(&transition);
                    (is_known || (may_add && self.is_valid(transition)))
                        .then_some((cost + usize::from(!is_known), path))
                });
                longer.extend(
                    extended.min().map(|(cost, path)| (cost, [&path[..], &[end]].concat())),
                );
            }
            best = longer;
        }
        best.pop().map(|it| it.1)
    }

    fn is_valid(&mut self, transition @ (from, role, to): (State, Role, State)) -> bool {
        self.grammar.effort < self.limit
            && *self
                .valid
                .entry(transition)
                .or_insert_with(|| self.automaton.argue(from, &[role], to, self.grammar).is_some())
    }

    /// A chain that ends in its own role is read from that end, so that the recursion closes.
    fn new_path(
        &mut self,
        from: State,
        links: &[Role],
        role: Role,
        to: State,
    ) -> Option<Vec<State>> {
        if self.automaton.states.len() + links.len() > MAX_STATES
            || self.grammar.effort >= self.limit
        {
            return None;
        }
        let (first, last) = (links[0], links[links.len() - 1]);
        if self.grammar.is_made_of(last, role) && !self.grammar.is_made_of(first, role) {
            let mut path = vec![to];
            links[1..].iter().rev().for_each(|&link| {
                path.push(self.state(Meaning::Before(link, path[path.len() - 1])))
            });
            Some([from].into_iter().chain(path.into_iter().rev()).collect())
        } else {
            let mut path = vec![from];
            links[..links.len() - 1].iter().for_each(|&link| {
                path.push(self.state(Meaning::After(link, path[path.len() - 1])))
            });
            Some(path.into_iter().chain([to]).collect())
        }
    }

    fn state(&mut self, meaning: Meaning) -> State {
        let states = &mut self.automaton.states;
        states.iter().position(|&it| it == meaning).unwrap_or_else(|| {
            states.push(meaning);
            states.len() - 1
        }) as State
    }
}
