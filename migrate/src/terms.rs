//! Citations of an ontology's terms and axioms, which serve both its core forms.

use std::collections::BTreeSet;

use hashbrown::HashMap;
use whycert_certs::citations::CitedTerm;
use whycert_certs::{AxiomId, Id};
use whycert_syntax::owl::{Document, Op, TermId, Terms};

use crate::lists::{Gaps, Prefixes};
use crate::survivors::{Change, Loss};

/// Some terms of a table with all that is in them, on their way into a certificate.
pub struct Citing<'a> {
    terms: &'a Terms,
    /// Ascending.
    ids: Vec<TermId>,
}

impl<'a> Citing<'a> {
    pub fn new(terms: &'a Terms, mut pending: BTreeSet<TermId>) -> Citing<'a> {
        let mut ids = Vec::new();
        while let Some(term) = pending.pop_last() {
            pending.extend(terms.args(term));
            ids.push(term);
        }
        ids.reverse();
        Citing { terms, ids }
    }

    pub fn position(&self, term: TermId) -> u32 {
        self.ids.partition_point(|&it| it < term) as u32
    }

    /// The gap and the position, for each of some ascending ids with a term.
    pub fn with_gaps(&self, items: impl Iterator<Item = (impl Id, TermId)>) -> Vec<(u32, u32)> {
        let mut gaps = Gaps::default();
        items.map(|(id, term)| (gaps.gap(id), self.position(term))).collect()
    }

    pub fn terms(&self) -> Vec<CitedTerm> {
        let mut prefixes = Prefixes::default();
        let cited = |&term: &TermId| match self.terms.op(term) {
            op if op.is_leaf() => {
                let (shared, rest) = prefixes.shorten(self.terms.text(term));
                CitedTerm::Leaf(op as u8, shared, rest)
            }
            op => {
                let args = self.terms.args(term).iter().map(|&it| self.position(it));
                CitedTerm::Compound(op as u8, args.collect())
            }
        };
        self.ids.iter().map(cited).collect()
    }
}

/// The cited terms, and what has become of the cited axioms in the ontology as it is now.
pub struct Cited<'a> {
    pub document: &'a Document,
    pub terms: Terms,
    /// By position in the certificate.
    ids: Vec<TermId>,
    /// By old id: the new one, or the term if the axiom is gone.
    pub axioms: HashMap<AxiomId, Result<AxiomId, TermId>>,
}

impl<'a> Cited<'a> {
    /// None if the citations are malformed.
    pub fn new(document: &'a Document, cited: &[CitedTerm], axioms: &[(u32, u32)]) -> Option<Self> {
        let (mut terms, mut ids, mut prefixes) =
            (Terms::default(), Vec::new(), Prefixes::default());
        for term in cited {
            let id = match term {
                CitedTerm::Leaf(code, shared, rest) => {
                    let op = Op::of_code(*code).filter(|op| op.is_leaf())?;
                    terms.leaf(op, prefixes.restore(*shared, rest)?)
                }
                CitedTerm::Compound(code, args) => {
                    let args = args.iter().map(|&it| ids.get(it as usize).copied());
                    terms.make(Op::of_code(*code)?, &args.collect::<Option<Vec<_>>>()?).ok()?
                }
            };
            ids.push(id);
        }
        let (found, mut gaps) = (document.terms().find_copies(&terms), Gaps::default());
        let axioms = axioms.iter().map(|&(gap, position)| {
            let term = *ids.get(position as usize)?;
            let axiom = found[term as usize].and_then(|it| document.axiom_of(it));
            Some((gaps.id(gap), axiom.ok_or(term)))
        });
        let axioms = axioms.collect::<Option<_>>()?;
        Some(Cited { document, terms, ids, axioms })
    }

    /// The id in [`Cited::terms`] of the term at a position.
    pub fn term(&self, position: u32) -> Option<TermId> {
        self.ids.get(position as usize).copied()
    }

    /// For a position, the same term in another table.
    pub fn copies_in(&self, table: &Terms) -> impl Fn(u32) -> Option<TermId> {
        let found = table.find_copies(&self.terms);
        move |position| found[self.term(position)? as usize]
    }

    pub fn axiom(&self, old: AxiomId) -> Result<AxiomId, Loss> {
        self.axioms.get(&old).ok_or(Loss::Uncited)?.map_err(|_| Loss::Axiom(old))
    }

    pub fn change(&self, loss: Loss) -> Change {
        let Loss::Axiom(axiom) = loss else { return Change::Theory };
        let text = |term| Change::Axiom(self.document.foreign_text(&self.terms, term));
        self.axioms[&axiom].err().map_or(Change::Theory, text)
    }
}
