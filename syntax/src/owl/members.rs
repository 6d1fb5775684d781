//! The members of a disjointness or difference. OWL takes the list as a set, so one that is
//! written twice counts once.

use hashbrown::HashMap;

use super::canonical::{canonicalise, sort_args};
use super::{Op, Rest, TermId, Terms};

/// The members without repetitions. A pair stays: it says that a thing is disjoint from itself.
pub fn distinct(terms: &mut Terms, op: Op, members: &[TermId]) -> Result<Vec<TermId>, String> {
    if members.len() <= 2 && op != Op::DisjointUnion {
        return Ok(members.to_vec());
    }
    let normal = if members.iter().all(|&it| terms.op(it).is_leaf()) {
        members.to_vec()
    } else {
        let (mut scratch, mut copies) = (Terms::default(), HashMap::new());
        let roots: Vec<_> =
            members.iter().map(|&it| as_sets(terms, it, &mut scratch, &mut copies)).collect();
        let normal = canonicalise(scratch, &roots).1;
        let mut written = HashMap::new();
        if normal
            .iter()
            .zip(&roots)
            .any(|(normal, root)| *written.entry(*normal).or_insert(root) != root)
        {
            return Err(format!(
                "{} has one member in two forms, which makes it empty; list it once, or say that \
                 it is a subclass of owl:Nothing",
                op.name()
            ));
        }
        normal
    };
    let mut seen = hashbrown::HashSet::new();
    let mut kept: Vec<_> =
        members.iter().zip(normal).filter(|it| seen.insert(it.1)).map(|it| *it.0).collect();
    // The OWL API reads this as the pair, however often the class is repeated.
    if let (Op::DisjointClasses, &[only]) = (op, &kept[..]) {
        kept.push(only);
    }
    Ok(kept)
}

/// Copies a term so that those which OWL calls structurally equivalent get one id.
fn as_sets(
    from: &Terms,
    term: TermId,
    to: &mut Terms,
    copies: &mut HashMap<TermId, TermId>,
) -> TermId {
    let op = from.op(term);
    if op.is_leaf() {
        return to.leaf(op, from.text(term));
    }
    if let Some(&copy) = copies.get(&term) {
        return copy;
    }
    let mut args: Vec<_> =
        from.args(term).iter().map(|&it| as_sets(from, it, to, copies)).collect();
    sort_args(op, &mut args);
    if let (_, Rest::Set(_)) = op.signature() {
        args.dedup();
    }
    *copies.entry(term).or_insert(to.intern(op, &args))
}
