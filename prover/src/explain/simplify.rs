//! From a reasoner's inferences to a small circuit with the same justifications.

use whycert_certs::{AxiomId, Lists};

use super::circuit::{Atom, Circuit, Lanes};
use super::family::is_subset;
use super::{Kind, Request, Var};
use crate::Inferences;

/// A rule is tested for subsumption by this many shorter rules of its head.
const SUBSUMERS: usize = 64;
/// In a renumbering: not reached yet.
const UNSEEN: Atom = Atom::MAX;

/// Where each axiom stands in a request.
pub(super) struct Ranks {
    position: Vec<u32>,
    /// Ascending.
    pub keep: Vec<AxiomId>,
}

impl Ranks {
    pub fn new(request: &Request) -> Ranks {
        let count = request.order.iter().max().map_or(0, |&axiom| axiom.index() + 1);
        let mut position = vec![u32::MAX; count];
        request.order.iter().zip(0..).for_each(|(&axiom, at)| position[axiom] = at);
        let mut keep = request.keep.clone();
        keep.sort_unstable();
        keep.dedup();
        Ranks { position, keep }
    }

    fn key(&self, axiom: AxiomId) -> (u32, AxiomId) {
        (self.position.get(axiom.index()).copied().unwrap_or(u32::MAX), axiom)
    }
}

/// The circuit of `inferences`, whose axioms are in source order and are not kept ones.
pub(super) fn circuit(inferences: &Inferences, ranks: &Ranks) -> Circuit {
    let key = |axiom: Option<AxiomId>| {
        axiom.filter(|axiom| ranks.keep.binary_search(axiom).is_err()).map(|it| ranks.key(it))
    };
    let mut keys: Vec<_> = inferences.steps.iter().filter_map(|step| key(step.axiom)).collect();
    keys.sort_unstable();
    keys.dedup();
    let vars = keys.len() as Atom;
    let var = |key| keys.partition_point(|other| *other < key) as Atom;
    let mut rules = Rules::default();
    for (step, premises) in inferences.steps.iter().zip(inferences.premises.iter()) {
        if !premises.contains(&Inferences::GOAL) {
            let facts = premises.iter().map(|fact| vars + fact);
            rules.push(vars + step.conclusion, key(step.axiom).map(var).into_iter().chain(facts));
        }
    }
    let axioms = keys.iter().map(|&(_, axiom)| axiom).collect();
    let atoms = (vars + inferences.facts.max(1)) as usize;
    Circuit::new(axioms, atoms, vars + Inferences::GOAL, rules.heads, rules.bodies)
}

/// A smaller circuit with the same justifications, in which only the goal can have a rule with no
/// premise. No rule may use the goal.
pub(super) fn simplified(raw: &Circuit) -> Circuit {
    let step = |circuit: &Circuit| renumbered(&inlined(&pruned(circuit)));
    let (mut before, mut circuit) = (raw.size(), step(raw));
    while circuit.size() < before - before / 16 {
        (before, circuit) = (circuit.size(), step(&circuit));
    }
    circuit
}

/// The simplified circuit over `vars` alone, whose axioms are these [`Var`]s. Every other axiom is
/// always `present`, or never.
pub(super) fn restricted(circuit: &Circuit, vars: &[Var], present: bool) -> Circuit {
    let mut fixed: Vec<bool> = (0..circuit.atoms).map(|atom| atom < circuit.vars()).collect();
    vars.iter().for_each(|&var| fixed[var as usize] = false);
    let mut rules = Rules::default();
    for (&head, body) in circuit.heads.iter().zip(circuit.bodies.iter()) {
        let open = body.iter().copied().filter(|&atom| !fixed[atom as usize]);
        if present || open.clone().count() == body.len() {
            rules.push(head, open);
        }
    }
    let axioms = AxiomId::below(circuit.vars()).collect();
    simplified(&Circuit { axioms, ..rules.in_place_of(circuit) })
}

/// Rules on their way into a circuit.
#[derive(Default)]
struct Rules {
    heads: Vec<Atom>,
    bodies: Lists<Atom>,
}

impl Rules {
    fn push(&mut self, head: Atom, body: impl IntoIterator<Item = Atom>) {
        self.heads.push(head);
        self.bodies.push(body);
    }

    fn in_place_of(self, old: &Circuit) -> Circuit {
        Circuit::new(old.axioms.clone(), old.atoms, old.goal, self.heads, self.bodies)
    }
}

/// Drops the premises that are always true and the rules that never help, and replaces each fact
/// that is a mere copy of an atom.
fn pruned(circuit: &Circuit) -> Circuit {
    const NONE: u64 = 1;
    const ALL: u64 = 2;
    let mut lanes = Lanes::new(circuit);
    lanes.values[..circuit.vars()].fill(ALL);
    lanes.works(Kind::Justifications);
    let holds = |atom: Atom, lane: u64| lanes.values[atom as usize] & lane != 0;
    let mut rules = Rules::default();
    if holds(circuit.goal, NONE) {
        rules.push(circuit.goal, []);
        return rules.in_place_of(circuit);
    }
    let premises = |rule: u32| circuit.bodies.of(rule).iter().filter(|&&atom| !holds(atom, NONE));
    let useful = |head: Atom| {
        let helps = move |&atom: &Atom| holds(atom, ALL) && atom != head;
        let rules = if holds(head, NONE) { &[] } else { circuit.rules_of.of(head) };
        rules.iter().copied().filter(move |&rule| circuit.bodies.of(rule).iter().all(helps))
    };

    // Copies form no cycle, since they are derivable.
    let copied = |fact| only(premises(only(useful(fact))?)).filter(|_| fact != circuit.goal);
    let facts = 0..circuit.atoms as Atom;
    let mut source: Vec<Atom> = facts.clone().map(|it| *copied(it).unwrap_or(&it)).collect();
    let mut chain = Vec::new();
    for mut atom in facts.clone() {
        while source[atom as usize] != atom {
            chain.push(atom);
            atom = source[atom as usize];
        }
        chain.drain(..).for_each(|copy| source[copy as usize] = atom);
    }
    for head in facts.filter(|&head| source[head as usize] == head) {
        for rule in useful(head) {
            rules.push(head, premises(rule).map(|&atom| source[atom as usize]));
        }
    }
    rules.in_place_of(circuit)
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// Replaces each fact that is used once by its rules, where that copies nothing, and drops
/// subsumed rules and facts that the goal does not need.
fn inlined(circuit: &Circuit) -> Circuit {
    let used_once = |atom: Atom| !circuit.is_axiom(atom) && circuit.uses.of(atom).len() == 1;
    let mut rules = Rules::default();
    let mut reached = vec![false; circuit.atoms];
    let (mut heads, mut pending) = (vec![circuit.goal], Vec::<u32>::new());
    let (mut body, mut unread) = (Vec::new(), Vec::<Atom>::new());
    let (mut members, mut spans) = (Vec::new(), Vec::new());
    while let Some(head) = heads.pop() {
        pending.extend(circuit.rules_of.of(head));
        while let Some(rule) = pending.pop() {
            unread.extend(circuit.bodies.of(rule));
            while let Some(atom) = unread.pop() {
                match circuit.rules_of.of(atom) {
                    &[rule] if used_once(atom) => unread.extend(circuit.bodies.of(rule)),
                    _ => body.push(atom),
                }
            }
            body.sort_unstable();
            body.dedup();
            match body[..] {
                _ if body.contains(&head) => {}
                [atom] if used_once(atom) => pending.extend(circuit.rules_of.of(atom)),
                _ => {
                    spans.push(members.len()..members.len() + body.len());
                    members.append(&mut body);
                }
            }
            body.clear();
        }

        spans.sort_unstable_by_key(|span| (span.len(), &members[span.clone()]));
        spans.dedup_by_key(|span| &members[span.clone()]);
        let first = rules.heads.len() as u32;
        for body in spans.drain(..).map(|span| &members[span]) {
            let earlier = (first..rules.heads.len() as u32).map(|rule| rules.bodies.of(rule));
            let mut shorter = earlier.take(SUBSUMERS).take_while(|it| it.len() < body.len());
            if !shorter.any(|shorter| is_subset(shorter, body)) {
                rules.push(head, body.iter().copied());
                let is_new = |&&atom: &&Atom| !std::mem::replace(&mut reached[atom as usize], true);
                heads.extend(body.iter().filter(is_new));
            }
        }
        members.clear();
    }
    rules.in_place_of(circuit)
}

/// Drops unused atoms, and puts each fact after its premises where cycles allow.
fn renumbered(circuit: &Circuit) -> Circuit {
    let mut number = vec![UNSEEN; circuit.atoms];
    let mut axioms = Vec::new();
    for var in (0..circuit.vars()).filter(|&var| !circuit.uses.of(var as Atom).is_empty()) {
        number[var] = axioms.len() as Atom;
        axioms.push(circuit.axioms[var]);
    }
    let premises = |fact| circuit.rules_of.of(fact).iter().flat_map(|&it| circuit.bodies.of(it));
    let mut facts = Vec::new();
    let mut stack = vec![(circuit.goal, premises(circuit.goal))];
    while let Some((fact, rest)) = stack.last_mut() {
        if let Some(&premise) = rest.find(|&&atom| number[atom as usize] == UNSEEN) {
            // Any number marks it as seen, until it gets its own.
            number[premise as usize] = 0;
            stack.push((premise, premises(premise)));
        } else {
            number[*fact as usize] = (axioms.len() + facts.len()) as Atom;
            facts.push(*fact);
            stack.pop();
        }
    }
    let mut rules = Rules::default();
    for &fact in &facts {
        for &rule in circuit.rules_of.of(fact) {
            let body = circuit.bodies.of(rule).iter().map(|&atom| number[atom as usize]);
            rules.push(number[fact as usize], body);
        }
    }
    let atoms = axioms.len() + facts.len();
    Circuit::new(axioms, atoms, number[circuit.goal as usize], rules.heads, rules.bodies)
}
