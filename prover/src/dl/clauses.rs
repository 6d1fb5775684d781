//! The parts of an ontology as clauses over marks, which the search puts on elements.
//!
//! A mark says that its element is in an expression. An expression can have two. Its *obligation*
//! must be made good, by a successor say. Its *detection* is put wherever the expression may hold.
//! An element lacks each mark that nothing calls for, so a Horn ontology needs no choice.

use rustc_hash::FxHashMap;
use whycert_certs::dl::{
    self, Axioms, Concept, ConceptId, Expression, Law, Literal, NOTHING, Ontology, Part, PartId,
    Role,
};

use super::index::{
    Clause, Compiled, Image, LITERAL, Mark, MarkInfo, Obligation, Reason, Rule, Signed, THING,
};

/// The sets of values that are too large to run out.
const MANY_VALUES: u64 = 1000;

/// How readily a mark is chosen. One that asks for little comes first, and a class, which would
/// have to be tested as a superclass, last.
const FREE: u8 = 0;
const COMPOUND: u8 = 1;
const SUCCESSOR: u8 = 2;
const SCARCE: u8 = 3;
const CLASS: u8 = 4;
/// Such a class may bring a further choice, and that another, all the way down a taxonomy.
const DIVIDED_CLASS: u8 = 5;

/// The clauses of some axioms, and for each pair `C ⊑ D` the marks that ask for a counter-example.
pub fn compile<'a>(
    ontology: &'a Ontology,
    axioms: &Axioms,
    inclusions: &[(Expression, Expression)],
) -> (Compiled<'a>, Vec<[Mark; 2]>) {
    let mut compiler = Compiler {
        ontology,
        out: Compiled::default(),
        obligations: FxHashMap::default(),
        detections: FxHashMap::default(),
        horn: FxHashMap::default(),
    };
    for concept in [dl::THING, NOTHING, dl::LITERAL] {
        compiler.name(concept);
    }
    compiler.clause(vec![(compiler.out.names[&NOTHING], false)], Reason::Laws(Vec::new()));
    for (id, (part, axiom)) in PartId::all().zip(&ontology.parts) {
        if axiom.is_none_or(|axiom| axioms.has(axiom)) {
            compiler.part(id, part);
        }
    }
    let marks =
        |&(sub, sup): &(Expression, Expression)| [sub, !sup].map(|it| compiler.oblige(it, THING));
    let marks = inclusions.iter().map(marks).collect();
    put_off_divided_classes(&mut compiler.out);
    (compiler.out, marks)
}

fn put_off_divided_classes(Compiled { marks, clauses, .. }: &mut Compiled) {
    for Clause { literals, .. } in clauses {
        let mut premises = literals.iter().filter(|it| !it.1);
        if let (Some(&(mark, _)), None, 3..) = (premises.next(), premises.next(), literals.len())
            && marks[mark as usize].reluctance == CLASS
        {
            marks[mark as usize].reluctance = DIVIDED_CLASS;
        }
    }
}

struct Compiler<'a> {
    ontology: &'a Ontology,
    out: Compiled<'a>,
    obligations: FxHashMap<(Expression, Mark), Mark>,
    detections: FxHashMap<(Expression, Mark), Mark>,
    horn: FxHashMap<Expression, bool>,
}

impl<'a> Compiler<'a> {
    fn part(&mut self, id: PartId, part: &'a Part) {
        match part {
            Part::Cover(members) => {
                let is_data = members.first().is_some_and(|it| self.is_data(it.concept()));
                self.cover(
                    members,
                    Vec::new(),
                    Some(Law::Part(id)),
                    if is_data { LITERAL } else { THING },
                );
            }
            Part::Disjoint(members) => {
                for (position, &member) in (0..).zip(members) {
                    let mark = self.detect(member, THING);
                    self.info(mark).apart.push((id, position));
                }
            }
            Part::Chain(links, role) => self.out.chains.push((id, links, *role)),
            Part::DisjointRoles(members) => {
                self.out.watched.extend(members);
                self.out.disjoint_roles.push((id, members));
            }
            Part::Rule(variables, clause) => self.rule(id, *variables, clause),
        }
    }

    /// For the first member of a cover, which is its left side or its sort.
    fn is_data(&self, concept: ConceptId) -> bool {
        match &self.ontology.concepts[concept] {
            Concept::AtLeast(_, role, _) => self.ontology.domain(*role) == Some(dl::LITERAL),
            Concept::And(members) => members.iter().any(|it| self.is_data(it.concept())),
            concept => matches!(concept, Concept::Literal | Concept::Values(_) | Concept::StandIn),
        }
    }

    fn rule(&mut self, part: PartId, variables: u32, clause: &'a [Literal]) {
        let mut marks = Vec::new();
        for literal in clause {
            marks.push(match literal.atom {
                dl::Atom::In(concept, _) => {
                    let class = if literal.holds {
                        Expression::of(concept)
                    } else {
                        !Expression::of(concept)
                    };
                    Some(self.signed(class, THING))
                }
                dl::Atom::Edge(role, ..) if literal.holds => {
                    self.out.used.push(role);
                    None
                }
                dl::Atom::Edge(role, ..) => {
                    for (individual, concept) in ConceptId::all().zip(&self.ontology.concepts) {
                        if *concept == Concept::Individual {
                            let source = self.name(individual);
                            self.image(role, source, role);
                        }
                    }
                    None
                }
                dl::Atom::Same(..) => None,
            });
        }
        self.out.rules.push(Rule { part, variables, clause, marks });
    }

    /// Adds the clause that an element with none of `literals` is in one of `members`.
    fn cover(
        &mut self,
        members: &[Expression],
        mut literals: Vec<Signed>,
        law: Option<Law>,
        sort: Mark,
    ) {
        let (mut flat, mut laws) = (Vec::new(), Vec::new());
        members.iter().for_each(|&member| self.flatten(member, &mut flat, &mut laws));
        laws.extend(law);
        // Without a premise the clause would be a choice at every element.
        let has_premise = literals.iter().any(|it| !it.1)
            || flat.iter().any(|&it| it != !Expression::of(dl::THING) && self.is_horn(!it));
        let premise = flat.iter().copied().find(|&it| {
            !has_premise && it.is_complement() && matches!(self.concept(it), Concept::AtLeast(..))
        });
        for member in flat {
            match *self.concept(member) {
                _ if Some(member) != premise => literals.push(self.signed(member, sort)),
                // So a functional property takes no choice.
                Concept::AtLeast(2.., role, filler) => literals.extend([
                    (self.has_one(role, filler), false),
                    (self.oblige(member, sort), true),
                ]),
                _ => literals.push((self.detect(!member, sort), false)),
            }
        }
        if literals.iter().all(|it| it.1) {
            literals.push((sort, false));
        }
        self.clause(literals, Reason::Laws(laws));
    }

    /// Takes unions apart, with the laws that put them together again.
    fn flatten(&self, member: Expression, flat: &mut Vec<Expression>, laws: &mut Vec<Law>) {
        match self.concept(member) {
            Concept::And(members) if member.is_complement() => {
                members.iter().for_each(|&it| self.flatten(!it, flat, laws));
                laws.push(Law::AndIntro(member.concept()));
            }
            _ => flat.push(member),
        }
    }

    /// A mark, or the lack of one, that puts an element in the expression.
    fn signed(&mut self, expression: Expression, sort: Mark) -> Signed {
        if self.is_horn(!expression) {
            (self.detect(!expression, sort), false)
        } else {
            (self.oblige(expression, sort), true)
        }
    }

    /// Whether the expression can be detected with no choice.
    fn is_horn(&mut self, expression: Expression) -> bool {
        if let Some(&known) = self.horn.get(&expression) {
            return known;
        }
        let is_complement = expression.is_complement();
        let is_horn = match self.concept(expression) {
            Concept::And(members) => {
                members.iter().all(|&it| self.is_horn(if is_complement { !it } else { it }))
            }
            &Concept::AtLeast(count, _, filler) => {
                !is_complement && count == 1 && self.is_horn(filler)
            }
            _ => !is_complement,
        };
        *self.horn.entry(expression).or_insert(is_horn)
    }

    /// The mark that makes an element of the sort be in the expression.
    fn oblige(&mut self, expression: Expression, sort: Mark) -> Mark {
        let (id, concept) = (expression.concept(), self.concept(expression));
        if concept.operands().is_empty()
            && !matches!(concept, Concept::HasSelf(_))
            && !expression.is_complement()
        {
            return self.name(id);
        }
        if let Some(&known) = self.obligations.get(&(expression, sort)) {
            return known;
        }
        let mark = self.mark(expression, FREE);
        self.obligations.insert((expression, sort), mark);
        match (concept, expression.is_complement()) {
            (Concept::And(members), false) => {
                self.info(mark).reluctance = COMPOUND;
                for (position, &member) in (0..).zip(members) {
                    self.cover(
                        &[member],
                        vec![(mark, false)],
                        Some(Law::AndElim(id, position)),
                        sort,
                    );
                }
            }
            (&Concept::AtLeast(count, role, filler), false) => {
                let filler = self.oblige(filler, self.range(role));
                self.out.used.push(role);
                self.info(mark).reluctance = SUCCESSOR;
                self.info(mark).obligation =
                    Obligation::AtLeast { concept: id, count, role, filler };
            }
            (&Concept::HasSelf(role), false) => {
                self.out.used.push(role);
                self.info(mark).obligation = Obligation::Loop(role);
            }
            (&Concept::AtLeast(1, role, filler), true) => {
                let successors = self.image(role, mark, role.inverse());
                let literals = vec![(successors, false), self.signed(!filler, self.range(role))];
                self.clause(literals, Reason::Only(id, successors));
            }
            (&Concept::AtLeast(count, role, filler), true) => {
                let filler = self.detect(filler, self.range(role));
                self.out.watched.push(role);
                self.info(filler).counted_by.push((role, mark));
                self.info(mark).obligation = Obligation::Fewer { concept: id, count, role, filler };
            }
            _ => self.cover(&[expression], vec![(mark, false)], None, sort),
        }
        mark
    }

    /// The mark that each element of the sort gets, if it may be in the expression.
    fn detect(&mut self, expression: Expression, sort: Mark) -> Mark {
        let (id, concept) = (expression.concept(), self.concept(expression));
        if let Some(&known) = self.detections.get(&(expression, sort)) {
            return known;
        }
        let mark = match (concept, expression.is_complement()) {
            (&Concept::AtLeast(1, role, filler), false) => self.has_one(role, filler),
            (&Concept::AtLeast(_, role, filler), false) => {
                let has_one = self.has_one(role, filler);
                let (mark, fewer) =
                    (self.mark(expression, COMPOUND), self.oblige(!expression, sort));
                self.clause(
                    vec![(has_one, false), (fewer, true), (mark, true)],
                    Reason::Laws(Vec::new()),
                );
                mark
            }
            (&Concept::HasSelf(role), false) => {
                let mark = self.mark(expression, COMPOUND);
                self.out.watched.push(role);
                self.out.loops.push((role, mark));
                mark
            }
            (Concept::And(members), true) => {
                let mark = self.mark(expression, COMPOUND);
                for (position, &member) in (0..).zip(members) {
                    self.cover(
                        &[member],
                        vec![(mark, true)],
                        Some(Law::AndElim(id, position)),
                        sort,
                    );
                }
                mark
            }
            (Concept::And(_), false) | (_, true) => {
                let mark = self.mark(expression, COMPOUND);
                self.cover(&[!expression], vec![(mark, true)], None, sort);
                mark
            }
            (_, false) => self.name(id),
        };
        self.info(mark).is_premise = true;
        *self.detections.entry((expression, sort)).or_insert(mark)
    }

    /// The mark of each element that may have a successor in the filler.
    fn has_one(&mut self, role: Role, filler: Expression) -> Mark {
        let filler = self.detect(filler, self.range(role));
        self.image(role.inverse(), filler, role.inverse())
    }

    /// The mark of what the role leads to from `source`. The kernel will need the automaton `shown`.
    fn image(&mut self, role: Role, source: Mark, shown: Role) -> Mark {
        self.out.shown.push((role, shown));
        if let Some(&known) = self.out.targets.get(&(role, source)) {
            return known;
        }
        let (image, target) = (self.out.images.len() as u32, self.out.marks.len() as Mark);
        self.out.marks.push(MarkInfo::new(Err(image), COMPOUND));
        self.out.images.push(Image { role, source, target, others: 0 });
        self.info(source).images.push(image);
        *self.out.targets.entry((role, source)).or_insert(target)
    }

    fn name(&mut self, concept: ConceptId) -> Mark {
        if let Some(&known) = self.out.names.get(&concept) {
            return known;
        }
        let (obligation, reluctance) = match self.ontology.concepts[concept] {
            Concept::Individual | Concept::Anonymous => (Obligation::Nominal(concept), CLASS),
            Concept::Values(Some(size)) if size < MANY_VALUES => {
                (Obligation::Scarce(concept, size as u32), SCARCE)
            }
            Concept::Values(size) => {
                (Obligation::None, if size.is_some() { COMPOUND } else { FREE })
            }
            Concept::StandIn => (Obligation::None, COMPOUND),
            _ => (Obligation::None, CLASS),
        };
        let mark = self.mark(Expression::of(concept), reluctance);
        (self.info(mark).obligation, self.info(mark).name) = (obligation, Some(concept));
        *self.out.names.entry(concept).or_insert(mark)
    }

    fn mark(&mut self, expression: Expression, reluctance: u8) -> Mark {
        self.out.marks.push(MarkInfo::new(Ok(expression), reluctance));
        self.out.marks.len() as Mark - 1
    }

    fn clause(&mut self, mut literals: Vec<Signed>, reason: Reason) {
        literals.sort_unstable();
        literals.dedup();
        self.out.clauses.push(Clause { literals, reason });
    }

    fn info(&mut self, mark: Mark) -> &mut MarkInfo {
        &mut self.out.marks[mark as usize]
    }

    fn concept(&self, expression: Expression) -> &'a Concept {
        &self.ontology.concepts[expression.concept()]
    }

    fn range(&self, role: Role) -> Mark {
        if self.ontology.domain(role.inverse()) == Some(dl::LITERAL) { LITERAL } else { THING }
    }
}
