//! Expressions as concepts and roles.

use whycert_certs::dl::{Concept, Expression, Part, Role, Sort};

use super::{LITERAL, NOTHING, Reduced, Reducer, THING};
use crate::owl::vocabulary::{
    BOTTOM_DATA_PROPERTY, BOTTOM_OBJECT_PROPERTY, TOP_DATA_PROPERTY, TOP_OBJECT_PROPERTY,
    standard_name,
};
use crate::owl::{Kind, Op, TermId};

impl Reducer {
    /// The expression of a class or data range, or the singleton of an individual or literal. It
    /// may hold elements of the other sort too.
    pub(super) fn expression(&mut self, term: TermId) -> Reduced {
        if let Some(&known) = self.reduced.get(&term) {
            return known;
        }
        let reduced = self.translate(term).unwrap_or_else(|| Reduced {
            expression: self.name(Concept::StandIn, term),
            within: false,
            covers: false,
        });
        if self.terms().op(term).kind() == Kind::Range {
            self.written.entry(reduced.expression).or_insert(term);
        }
        self.reduced.insert(term, reduced);
        reduced
    }

    /// None for what has no DL form.
    fn translate(&mut self, term: TermId) -> Option<Reduced> {
        use Op::*;
        let (op, args) = (self.terms().op(term), self.terms().args(term).to_vec());
        Some(match (op, &args[..]) {
            // Only a goal has this class. What RDF files say of the like of `rdf:List` is metadata.
            (Class, _) if standard_name(self.terms().text(term)).is_some() => return None,
            (Class, _) => Reduced::exact(self.name(Concept::StandIn, term)),
            (Datatype, _) if self.is_custom(term) => {
                Reduced::exact(self.name(Concept::StandIn, term))
            }
            (NamedIndividual, _) => Reduced::exact(self.name(Concept::Anonymous, term)),
            (TypedLiteral, &[_, datatype]) => self.custom_value(term, datatype)?,
            (Datatype | DatatypeRestriction, _) => self.values_in(term)?,
            (ObjectIntersectionOf | DataIntersectionOf, _) => {
                let members = self.expressions(&args);
                self.and(members)
            }
            (ObjectUnionOf | DataUnionOf | ObjectOneOf | DataOneOf, _) => {
                let members = self.expressions(&args);
                self.or(members)
            }
            (ObjectComplementOf | DataComplementOf, &[inner]) => self.outside(inner),
            (
                ObjectSomeValuesFrom | DataSomeValuesFrom | ObjectHasValue | DataHasValue,
                &[role, filler],
            ) => {
                let filler = self.expression(filler);
                self.at_least(1, role, filler)?
            }
            (ObjectAllValuesFrom | DataAllValuesFrom, &[role, filler]) => {
                let outside = self.outside(filler);
                !self.at_least(1, role, outside)?
            }
            (ObjectHasSelf, &[role]) => {
                let own = self.role(self.tables.without_inverse(role))?;
                let expression = self.complex(Concept::HasSelf(own));
                Reduced { expression, within: true, covers: self.is_simple(role) }
            }
            (_, &[number, role, filler]) => {
                let count = self.terms().text(number).parse().ok().filter(|&it| it < u32::MAX)?;
                let filler = self.expression(filler);
                match op {
                    ObjectMinCardinality | DataMinCardinality => {
                        self.at_least(count, role, filler)?
                    }
                    ObjectMaxCardinality | DataMaxCardinality => {
                        !self.at_least(count + 1, role, filler)?
                    }
                    _ => {
                        let least = self.at_least(count, role, filler)?;
                        let most = !self.at_least(count + 1, role, filler)?;
                        self.and([least, most])
                    }
                }
            }
            // A literal whose value is known is a region, and has been reduced.
            _ => return None,
        })
    }

    pub(super) fn expressions(&mut self, terms: &[TermId]) -> Vec<Reduced> {
        terms.iter().map(|&term| self.expression(term)).collect()
    }

    /// The complement, within the term's own sort where that is simpler.
    pub(super) fn outside(&mut self, term: TermId) -> Reduced {
        let inner = self.expression(term);
        let expression = match inner.expression {
            THING | LITERAL => NOTHING,
            NOTHING if self.terms().op(term).kind() == Kind::Range => LITERAL,
            NOTHING => THING,
            other => !other,
        };
        Reduced { expression, ..!inner }
    }

    pub(super) fn at_least(
        &mut self,
        count: u32,
        role: TermId,
        filler: Reduced,
    ) -> Option<Reduced> {
        if count == 0 {
            return Some(Reduced::exact(THING));
        }
        let own = self.role(role)?;
        let expression = self.complex(Concept::AtLeast(count, own, filler.expression));
        let covers = filler.covers && (count == 1 || self.is_simple(role));
        Some(Reduced { expression, within: filler.within, covers })
    }

    /// None for `owl:topDataProperty`.
    pub(super) fn role(&mut self, term: TermId) -> Option<Role> {
        if let Some(&known) = self.roles.get(&term) {
            return Some(known);
        }
        let terms = &self.tables.terms;
        let (op, is) = (terms.op(term), |iri| terms.is(term, iri));
        let (sort, is_top, is_bottom) = match op {
            Op::ObjectInverseOf => {
                return self.role(self.tables.without_inverse(term)).map(Role::inverse);
            }
            Op::DataProperty if is(TOP_DATA_PROPERTY) => return None,
            Op::DataProperty => (Sort::Data, false, is(BOTTOM_DATA_PROPERTY)),
            _ => (Sort::Object, is(TOP_OBJECT_PROPERTY), is(BOTTOM_OBJECT_PROPERTY)),
        };
        let role = self.property(sort, term);
        self.roles.insert(term, role);
        if is_bottom {
            let any = self.some(role, self.range_of(role));
            self.add(Part::Cover(vec![!any]), None);
        }
        if is_top {
            // Every object leads to one hub, and so by way of it to every other.
            let [hub, spoke] = ["?hub", "?spoke"].map(|name| self.terms().leaf(Op::Text, name));
            let (hub, spoke) = (self.name(Concept::Anonymous, hub), self.property(sort, spoke));
            let is_linked = self.some(spoke, hub);
            self.add(Part::Cover(vec![!THING, is_linked]), None);
            self.add(Part::Chain(vec![spoke, spoke.inverse()], role), None);
        }
        Some(role)
    }

    /// `Thing` or `Literal`: the sort that the role leads to.
    pub(super) fn range_of(&self, role: Role) -> Expression {
        self.ontology.domain(role.inverse()).map_or(THING, Expression::of)
    }

    /// Whether no chain leads to the property. A model can count the successors only if so.
    pub(super) fn is_simple(&self, role: TermId) -> bool {
        !self.composite.contains(&self.tables.without_inverse(role))
    }

    /// Whether the expression, by its form, holds nothing outside the sort of its term.
    pub(super) fn keeps_to_sort(&self, expression: Expression) -> bool {
        !expression.is_complement()
            && match &self.ontology.concepts[expression.concept()] {
                Concept::And(members) => members.iter().any(|&it| self.keeps_to_sort(it)),
                _ => true,
            }
    }
}
