//! Unit propagation over propositional Horn rules, in linear time.

use std::ops::ControlFlow;

use whycert_certs::Lists;

/// The bodies of some rules, indexed by their facts.
pub struct Propagation {
    /// By fact, the rules that need it.
    users: Lists<u32>,
    /// By rule, the length of its body.
    lengths: Vec<u32>,
}

impl Propagation {
    /// The rules are numbered from 0, in this order.
    pub fn new<'a>(bodies: impl Iterator<Item = &'a [u32]> + Clone) -> Propagation {
        let numbered = bodies.clone().zip(0..);
        let uses = numbered.flat_map(|(body, rule)| body.iter().map(move |&fact| (fact, rule)));
        Propagation {
            users: Lists::grouped(uses),
            lengths: bodies.map(|it| it.len() as u32).collect(),
        }
    }

    /// Calls `fire` once for each rule whose body has been derived, breadth first, until it breaks.
    /// It returns the rule's head if the rule applies and the head is new.
    pub fn run(&self, mut fire: impl FnMut(u32) -> ControlFlow<(), Option<u32>>) {
        let mut lacking = self.lengths.clone();
        let mut ready: Vec<u32> =
            (0..).zip(&lacking).filter(|it| *it.1 == 0).map(|it| it.0).collect();
        let mut next = 0;
        while let Some(ControlFlow::Continue(head)) = ready.get(next).map(|&rule| fire(rule)) {
            next += 1;
            for &user in head.map_or(&[][..], |head| self.users.of(head)) {
                lacking[user as usize] -= 1;
                ready.extend((lacking[user as usize] == 0).then_some(user));
            }
        }
    }
}
