//! The relations of a Soufflé program that the theory lacks: those that cannot be read and that no
//! output needs, and those that are written out where they are used.
//!
//! No claim can be made about them, so nothing is taken to be empty that is not.

use hashbrown::HashMap;
use whycert_certs::datalog::{RelationId, Value};

use super::assemble::Assembly;
use super::ast::{Atom, Clause};
use super::constants::Constants;
use super::fault::{Allowance, Fault};
use super::imports::Files;
use super::inline::{Definitions, inlined};
use super::lower::lower;
use super::parser::Directives;
use super::signature::Signature;

/// Each absent relation, and why it is.
pub(super) type Absent = HashMap<RelationId, String>;

impl Assembly<'_> {
    /// The relations that cannot be read, and those that depend on them. Fails if an output is
    /// one, or if the program has no outputs to say what it is for.
    pub(super) fn unreadable(
        &mut self,
        clauses: &[(u32, Clause)],
        directives: &mut Directives,
        (signature, files): (&Signature, Files),
    ) -> Result<Absent, Fault> {
        let mut gaps = std::mem::take(&mut directives.gaps);
        for input in &directives.inputs {
            gaps.extend(self.locate(input, files).err().map(|it| (input.relation.clone(), it)));
        }
        if gaps.is_empty() {
            return Ok(Absent::new());
        }
        gaps.sort_by_key(|gap| gap.1.at);
        let mut users = vec![Vec::new(); signature.shapes.len()];
        for (_, clause) in clauses {
            clause.each_used(&mut |atom| users[atom.relation].push(clause));
        }
        let mut causes = HashMap::new();
        for (position, (name, cause)) in gaps.iter().enumerate() {
            let mut waiting = vec![signature.known(name, cause.at)?];
            while let Some(relation) = waiting.pop() {
                causes.entry(relation).or_insert_with(|| {
                    let heads = users[relation].iter().flat_map(|clause| &clause.heads);
                    waiting.extend(heads.map(|head| head.relation));
                    position
                });
            }
        }
        let needed =
            directives.results().filter_map(|name| causes.get(&signature.find(name)?)).min();
        if let Some(&position) = needed.or(directives.results().next().is_none().then_some(&0)) {
            return Err(gaps.swap_remove(position).1);
        }
        let mut absent = Absent::new();
        for (position, (name, Fault { at, message })) in gaps.into_iter().enumerate() {
            let cause = format!("{}: {message}", self.text.place(at));
            let own = causes.iter().filter(|it| *it.1 == position);
            let before = absent.len();
            absent.extend(own.map(|it| (*it.0, format!("is left out, because of {cause}"))));
            if absent.len() > before {
                let message = format!(
                    "{message}. No output needs `{name}`, so it is left out, with all that depends on it"
                );
                self.doubts.warnings.push(self.text.error(Fault { at, message }));
            }
        }
        Ok(absent)
    }

    /// The `inline` relations that have a rule which is safe only where it is used.
    pub(super) fn to_write_out<'a>(
        &self,
        clauses: &[(u32, Clause<'a>)],
        directives: &Directives,
        (signature, allowance): (&Signature, &mut Allowance),
    ) -> Result<Definitions<'a>, Fault> {
        let inputs = directives.inputs.iter().map(|it| &*it.relation);
        let chosen = directives.choices.iter().map(|it| &*it.name);
        let fixed: Vec<_> = directives
            .results()
            .chain(inputs)
            .chain(chosen)
            .filter_map(|it| signature.find(it))
            .collect();
        let mut waiting = Definitions::new();
        for (_, clause) in clauses {
            for head in &clause.heads {
                if signature.shape(head.relation).is_inline && !fixed.contains(&head.relation) {
                    let rules = clause.bodies.iter().map(|body| (head.clone(), body.clone()));
                    waiting.entry(head.relation).or_default().extend(rules);
                }
            }
        }
        let mut found = Definitions::new();
        loop {
            let mut unsafe_relations = Vec::new();
            for (&relation, rules) in &waiting {
                for (head, body) in rules {
                    let at = signature.shape(relation).at;
                    let clause = Clause::new(at..at, vec![head.clone()], vec![body.clone()]);
                    let clause = inlined(&clause, &found, allowance)?;
                    if lower(&clause, signature, &mut Constants::default(), allowance)
                        .is_err_and(|it| it.is_unsafe())
                    {
                        unsafe_relations.push(relation);
                        break;
                    }
                }
            }
            if unsafe_relations.is_empty() {
                return Ok(found);
            }
            for relation in unsafe_relations {
                let rules = waiting.remove(&relation).into_iter().flatten();
                let facts =
                    self.facts_of(relation, signature).into_iter().map(|it| (it, Vec::new()));
                found.insert(relation, rules.chain(facts).collect());
            }
        }
    }

    fn facts_of<'a>(&self, relation: RelationId, signature: &Signature) -> Vec<Atom<'a>> {
        let (given, shape) = (&self.given[relation], signature.shape(relation));
        let argument = |&value: &Value| self.expression(value, shape.at);
        let row = |row: usize| {
            given.cells[row * shape.arity..][..shape.arity].iter().filter_map(argument)
        };
        (0..given.statements.len())
            .map(|it| Atom { relation, arguments: row(it).collect() })
            .collect()
    }

    /// Takes relations that no rule mentions out of the theory, and renumbers the others.
    pub(super) fn remove(&mut self, absent: &Absent, signature: &mut Signature) {
        let mut relations = RelationId::all();
        self.given.retain(|_| relations.next().is_some_and(|it| !absent.contains_key(&it)));
        let new_ids = signature.remove(absent);
        for rule in &mut self.program.rules {
            rule.each_id(&mut |it| *it = new_ids[*it], &mut |_| {});
        }
    }
}

/// Looks for the faults that Soufflé finds in the alternatives that have `false` in them.
pub(super) fn check_dead<'a>(
    Clause { span, heads, dead, .. }: &Clause<'a>,
    written_out: &Definitions<'a>,
    signature: &Signature,
    allowance: &mut Allowance,
) -> Result<(), Fault> {
    if dead.is_empty() {
        return Ok(());
    }
    let dead =
        inlined(&Clause::new(span.clone(), heads.clone(), dead.clone()), written_out, allowance)?;
    // Whatever uses an `inline` relation may bind its variables.
    let may_be_unsafe = heads.iter().any(|it| signature.shape(it.relation).is_inline);
    match lower(&dead, signature, &mut Constants::default(), allowance) {
        Err(fault) if fault.is_unsupported() || fault.is_unsafe() && may_be_unsafe => Ok(()),
        other => other.map(drop),
    }
}
