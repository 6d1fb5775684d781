//! A derivation as its author gives it, and the order in which its steps can be taken.

use rustc_hash::FxHashMap;
use whycert_certs::{AxiomId, GoalId};

/// One claimed step. Every statement in it is a goal of the questions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Step {
    /// None if it cannot be read against the theory.
    pub conclusion: Option<GoalId>,
    /// It says that its conclusion does not hold.
    pub is_denial: bool,
    /// How much it says of its premises.
    pub grounds: Grounds,
    /// The premises that it names.
    pub premises: Vec<Premise>,
    /// The rules or axioms that it names. A Datalog step must apply one of them.
    pub axioms: Vec<AxiomId>,
}

/// How much a step says of its premises.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Grounds {
    /// It is in the theory.
    Given,
    /// It follows from the premises that it names, and no others.
    Stated,
    /// Its author has left something out, and says so.
    Partial,
    /// It follows from earlier steps and what is given.
    #[default]
    Unstated,
}

/// Something that a step rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Premise {
    /// The step at this position.
    Step(usize),
    /// A statement that is written out.
    Statement(GoalId),
    /// That no fact matches this atom.
    Absent(GoalId),
    /// A step, statement or rule that does not exist.
    Unknown,
}

/// Steps whose premises are resolved.
#[derive(Clone, Debug)]
pub struct Linked {
    /// A premise is now a [`Premise::Statement`] only if it is given or no step concludes it.
    pub steps: Vec<Step>,
    /// Each step after its premises unless it is circular, and otherwise in the written order.
    pub order: Vec<usize>,
    /// By step: whether it was found to rest on itself. Every cycle has such a step.
    pub is_circular: Vec<bool>,
}

impl Step {
    /// The positions of the steps that it names.
    pub fn cited_steps(&self) -> impl Iterator<Item = usize> {
        self.premises.iter().filter_map(|it| match *it {
            Premise::Step(step) => Some(step),
            _ => None,
        })
    }

    /// The atoms that it says no fact matches.
    pub fn absences(&self) -> impl Iterator<Item = GoalId> {
        self.premises
            .iter()
            .filter_map(|it| if let Premise::Absent(goal) = *it { Some(goal) } else { None })
    }

    /// What it concludes, unless it is a denial.
    pub fn assertion(&self) -> Option<GoalId> {
        self.conclusion.filter(|_| !self.is_denial)
    }
}

impl Linked {
    /// Steps may cite later ones: engines write them in any order, and some people work backwards.
    pub fn new(mut steps: Vec<Step>, is_given: impl Fn(GoalId) -> bool) -> Linked {
        let mut stating: FxHashMap<GoalId, Vec<usize>> = FxHashMap::default();
        for (position, step) in steps.iter().enumerate() {
            step.assertion().inspect(|&goal| stating.entry(goal).or_default().push(position));
        }
        let denied: Vec<_> =
            steps.iter().map(|it| it.conclusion.filter(|_| it.is_denial)).collect();
        for (position, step) in steps.iter_mut().enumerate() {
            for premise in &mut step.premises {
                *premise = match *premise {
                    Premise::Step(cited) => match denied.get(cited) {
                        Some(denied) => denied.map_or(*premise, Premise::Absent),
                        None => Premise::Unknown,
                    },
                    Premise::Statement(goal) => match stating.get(&goal).map(Vec::as_slice) {
                        Some(&[first, ..]) if first < position => Premise::Step(first),
                        Some(&[first, ..]) if !is_given(goal) => Premise::Step(first),
                        _ => *premise,
                    },
                    other => other,
                };
            }
        }
        let mut linked = Linked { order: Vec::new(), is_circular: vec![false; steps.len()], steps };
        let is_placed = linked.place_acyclic();
        linked.place_the_rest(is_placed);
        linked
    }

    /// The statement that a premise asserts.
    pub fn statement(&self, premise: Premise) -> Option<GoalId> {
        match premise {
            Premise::Step(step) => self.steps[step].conclusion,
            Premise::Statement(goal) => Some(goal),
            Premise::Absent(_) | Premise::Unknown => None,
        }
    }

    /// Places each step as soon as it has been read and its premises are placed.
    fn place_acyclic(&mut self) -> Vec<bool> {
        let count = self.steps.len();
        let (mut is_placed, mut lacking) = (vec![false; count], vec![0usize; count]);
        let mut waiting = vec![Vec::new(); count];
        for (position, step) in self.steps.iter().enumerate() {
            for cited in step.cited_steps().filter(|&it| !is_placed[it]) {
                waiting[cited].push(position);
                lacking[position] += 1;
            }
            let mut next = self.order.len();
            self.order.extend((lacking[position] == 0).then_some(position));
            while let Some(&ready) = self.order.get(next) {
                (is_placed[ready], next) = (true, next + 1);
                for &waiter in &waiting[ready] {
                    lacking[waiter] -= 1;
                    self.order.extend((lacking[waiter] == 0).then_some(waiter));
                }
            }
        }
        is_placed
    }

    /// A search in depth places a step at once when it comes back to it, which breaks the cycle.
    fn place_the_rest(&mut self, mut is_placed: Vec<bool>) {
        let mut is_open = vec![false; self.steps.len()];
        for start in 0..self.steps.len() {
            let mut path = vec![(start, 0)];
            while let Some((step, next)) = path.pop() {
                let premise = self.steps[step].premises.get(next);
                let is_back = next == 0 && std::mem::replace(&mut is_open[step], true);
                if is_placed[step] {
                    continue;
                }
                if is_back || premise.is_none() {
                    (is_placed[step], self.is_circular[step]) = (true, is_back);
                    self.order.push(step);
                    continue;
                }
                path.push((step, next + 1));
                if let Some(&Premise::Step(cited)) = premise {
                    path.push((cited, 0));
                }
            }
        }
    }
}
