//! A Horn graph whose inputs are axioms, evaluated on 64 subsets at once.

use whycert_certs::{AxiomId, Lists};

use super::{Kind, Oracle, Var};

/// An axiom, as its [`Var`], or a fact, numbered after the axioms.
pub(super) type Atom = u32;

/// Rules `head ← body` over atoms. Evaluation is quickest if premises come before their uses.
pub(super) struct Circuit {
    /// The axiom of each [`Var`].
    pub axioms: Vec<AxiomId>,
    pub atoms: usize,
    pub goal: Atom,
    pub heads: Vec<Atom>,
    pub bodies: Lists<Atom>,
    /// For each atom, ascending, the rules that use it.
    pub uses: Lists<u32>,
    /// For each atom, the rules that conclude it.
    pub rules_of: Lists<u32>,
}

impl Circuit {
    pub fn new(
        axioms: Vec<AxiomId>,
        atoms: usize,
        goal: Atom,
        heads: Vec<Atom>,
        bodies: Lists<Atom>,
    ) -> Circuit {
        let numbered = bodies.iter().zip(0..);
        let uses =
            Lists::grouped(numbered.flat_map(|(body, rule)| body.iter().map(move |&a| (a, rule))));
        let rules_of = Lists::grouped(heads.iter().copied().zip(0..));
        Circuit { axioms, atoms, goal, heads, bodies, uses, rules_of }
    }

    pub fn vars(&self) -> usize {
        self.axioms.len()
    }

    pub fn is_axiom(&self, atom: Atom) -> bool {
        (atom as usize) < self.vars()
    }

    /// What one pass over the rules costs.
    pub fn size(&self) -> usize {
        self.atoms + self.heads.len() + self.bodies.items().len()
    }
}

/// Sixty-four sets of axioms, one in each bit of a word per atom.
pub(super) struct Lanes<'a> {
    pub circuit: &'a Circuit,
    /// Before a test, the lanes whose set holds each axiom. After, those in which each atom is true.
    pub values: Vec<u64>,
    /// The rules to evaluate again.
    stale: Vec<u64>,
    /// A measure of the time spent that is the same on every run.
    pub work: u64,
}

impl<'a> Lanes<'a> {
    pub fn new(circuit: &'a Circuit) -> Lanes<'a> {
        let stale = vec![0; circuit.heads.len().div_ceil(64)];
        Lanes { circuit, values: vec![0; circuit.atoms], stale, work: 0 }
    }

    /// Empties every set.
    pub fn clear(&mut self) {
        self.values.fill(0);
    }

    /// Adds `vars` to the sets of `lanes`.
    pub fn add(&mut self, vars: &[Var], lanes: u64) {
        vars.iter().for_each(|&var| self.values[var as usize] |= lanes);
    }

    /// The lanes whose set contains a justification, or a repair.
    pub fn works(&mut self, kind: Kind) -> u64 {
        let flip = if kind == Kind::Repairs { !0 } else { 0 };
        self.values[..self.circuit.vars()].iter_mut().for_each(|lanes| *lanes ^= flip);
        self.propagate();
        self.values[self.circuit.goal as usize] ^ flip
    }

    fn propagate(&mut self) {
        let Circuit { heads, bodies, uses, .. } = self.circuit;
        let (values, stale) = (&mut self.values[..], &mut self.stale[..]);
        let mut work = self.circuit.size();
        let mut fire = |head: Atom, body: &[Atom]| {
            let lanes = body.iter().fold(!0, |lanes, &atom| lanes & values[atom as usize]);
            let known = &mut values[head as usize];
            std::mem::replace(known, *known | lanes) != *known
        };
        let mark = |stale: &mut [u64], rule: &u32| stale[*rule as usize / 64] |= 1 << (rule % 64);

        let mut again = false;
        for ((&head, body), rule) in heads.iter().zip(bodies.iter()).zip(0..) {
            if fire(head, body) {
                for earlier in uses.of(head).iter().take_while(|&&user| user < rule) {
                    mark(stale, earlier);
                    again = true;
                }
            }
        }
        while std::mem::take(&mut again) {
            for word in 0..stale.len() {
                while stale[word] != 0 {
                    let rule = word as u32 * 64 + stale[word].trailing_zeros();
                    stale[word] &= stale[word] - 1;
                    let (head, body) = (heads[rule as usize], bodies.of(rule));
                    work += 2 + body.len();
                    if fire(head, body) {
                        uses.of(head).iter().for_each(|user| mark(stale, user));
                        again = true;
                    }
                }
            }
            work += stale.len();
        }
        self.work += work as u64;
    }
}

/// Its axioms are the circuit's [`Var`]s.
impl Oracle for Lanes<'_> {
    fn entails(&mut self, axioms: &[AxiomId]) -> bool {
        self.clear();
        axioms.iter().for_each(|&axiom| self.values[axiom] = !0);
        self.works(Kind::Justifications) != 0
    }
}
