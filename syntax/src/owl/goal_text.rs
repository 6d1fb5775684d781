//! The text of a goal in a verdict. It is read back first, and must be the same goal.

use whycert_certs::GoalId;

use super::canonical::canonicalise;
use super::goals::read_typed;
use super::literal::Value;
use super::names::Resolver;
use super::print::{self, Notation};
use super::vocabulary::is_built_in;
use super::{Asked, Builder, Op, Terms};

impl Asked<'_> {
    /// The goal in Manchester syntax with labels or, if a reader would take that for another axiom,
    /// in functional syntax. Manchester syntax does not show whether a property is a data property.
    pub fn goal_text(&self, goal: GoalId) -> String {
        let names = &self.document.names;
        let known: Resolver = &|name, kinds| names.resolve_or(name, kinds, String::new);
        let any: Resolver = &|name, kinds| Ok((kinds[0], names.expand(name).ok_or(String::new())?));
        let reads_back = |(notation, resolve)| {
            let (text, mut builder) = (self.goal_in(goal, notation), Builder::default());
            let read = read_typed(&text, &mut builder, resolve).ok()?;
            let (terms, roots) = canonicalise(builder.terms, &[read]);
            let copy = self.tables.terms.find_copy(&terms, roots[0])?;
            (copy == self.goals[goal as usize]).then_some(text)
        };
        [(Notation::Manchester, known), (Notation::Functional, any), (Notation::Canonical, any)]
            .into_iter()
            .find_map(reads_back)
            .unwrap_or_else(|| format!("goal {goal}, which has no text that reads back,"))
    }

    /// What the goal has in place of something that the ontology says more about, each with the
    /// reason: an `alt_id`, or an asserted number in another datatype.
    pub fn lookalikes(&self, goal: GoalId) -> Vec<(String, String)> {
        let (terms, goal) = (&self.tables.terms, self.goals[goal as usize]);
        let show =
            |terms, term| print::text(terms, &self.document.names, term, Notation::Manchester);
        let mut found = Vec::new();
        terms.for_each_leaf(goal, &mut |leaf| {
            let id = self
                .document
                .metadata
                .alt_ids
                .get(terms.text(leaf))
                .filter(|_| terms.op(leaf).is_entity());
            found.extend(id.map(|id| (show(terms, leaf), format!("is an alt_id of {id}"))));
        });
        if let (op @ Op::DataPropertyAssertion, &[property, subject, literal]) =
            (terms.op(goal), terms.args(goal))
        {
            let (own, mut new) = (self.document.terms(), Terms::default());
            let [property, subject] = [property, subject].map(|it| new.copy(terms, it));
            let text = terms.text(terms.args(literal)[0]);
            // A float's canonical text, such as `5E1`, is no decimal.
            let float = text.parse::<f64>().ok().filter(|_| text.contains('E'));
            let plain = float.map_or(text.into(), |it| it.to_string());
            let values =
                ["decimal", "double", "float", "string"].map(|it| Value::parse(&plain, it));
            let twin = values.into_iter().flatten().find_map(|value| {
                let value = value.literal(&mut new);
                let axiom = new.intern(op, &[property, subject, value]);
                own.find_copy(&new, axiom).filter(|&it| self.document.axiom_of(it).is_some())
            });
            let twin = twin.filter(|_| self.document.axiom_of(goal).is_none());
            found.extend(twin.map(|it| {
                (show(terms, literal), format!("is not the value in {}", show(own, it)))
            }));
        }
        found
    }

    /// The entities and literals of the goal that the ontology lacks. The bound of a facet, such as
    /// the 18 in `>= 18`, names nothing and does not count.
    pub(crate) fn new_names(&self, goal: GoalId) -> Vec<String> {
        let (terms, known) = (&self.tables.terms, self.document.terms().ids());
        let (mut waiting, mut new) = (vec![self.goals[goal as usize]], Vec::new());
        while let Some(term) = waiting.pop() {
            match terms.op(term) {
                _ if known.contains(&term) => {}
                Op::Facet => {}
                op if is_built_in(op, terms.text(term)) => {}
                op if op.is_entity() || matches!(op, Op::TypedLiteral | Op::TaggedLiteral) => {
                    new.push(print::text(terms, &self.document.names, term, Notation::Manchester));
                }
                _ => waiting.extend(terms.args(term).iter().rev()),
            }
        }
        new
    }
}
