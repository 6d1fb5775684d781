//! A classification as a graph, whose first rows are its main branches.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use whycert_certs::el::{Concept, ConceptId, THING};
use whycert_verdict::{Taxonomy, counted};

use crate::document::{Draft, Graph, Label, Layout, Role, unlabelled};

/// Up to so many of the names that belong to no branch stand right under `owl:Thing`.
const MOST_LOOSE: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Name(ConceptId),
    /// A position among the groups.
    Group(usize),
}

/// Names that would bury the branches if each had a row at the top.
struct Group {
    label: String,
    members: Vec<ConceptId>,
}

struct Hierarchy<'a> {
    taxonomy: &'a Taxonomy<'a>,
    /// The direct subclasses and instances. The first of some equivalent classes stands for all.
    below: FxHashMap<ConceptId, Vec<ConceptId>>,
    groups: Vec<Group>,
}

/// Each class and individual below its direct superclasses, up to `most` of them.
pub(super) fn graph(taxonomy: &Taxonomy, most: usize) -> Graph {
    let (hierarchy, mut aliases) = (Hierarchy::new(taxonomy), Vec::new());
    let draft = |key| {
        aliases.push(hierarchy.aliases(key));
        hierarchy.draft(key)
    };
    let graph = Graph::explore("Taxonomy", Layout::Hierarchy, [Key::Name(THING)], most, draft);
    Graph { aliases, ..graph }
}

impl<'a> Hierarchy<'a> {
    fn new(taxonomy: &'a Taxonomy<'a>) -> Self {
        let classes = taxonomy.classes().filter(|&it| !taxonomy.is_unsatisfiable(it));
        let classes = classes.filter(|&it| !taxonomy.is_below(THING, it));
        let first = |class| taxonomy.equivalents(class).fold(class, ConceptId::min);
        let firsts = FxHashMap::from_iter(classes.map(|it| (it, first(it))));
        let classes = taxonomy.classes().filter(|it| firsts.get(it) == Some(it));
        let (mut below, mut sizes) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::default());
        for subject in classes.chain(taxonomy.individuals()) {
            let direct = taxonomy.direct_superclasses(subject);
            for sup in if direct.is_empty() { &[THING][..] } else { &direct } {
                below.entry(*firsts.get(sup).unwrap_or(sup)).or_default().push(subject);
            }
            taxonomy.superclasses(subject).for_each(|it| *sizes.entry(it).or_insert(0) += 1);
        }
        let mut hierarchy = Hierarchy { taxonomy, below, groups: Vec::new() };
        hierarchy.arrange_top(&sizes);
        hierarchy
    }

    /// Puts the largest branch first, and what is in no branch into groups. A class that is
    /// obsolete is such, since it has lost its axioms.
    fn arrange_top(&mut self, sizes: &FxHashMap<ConceptId, usize>) {
        let top = self.sorted(self.below.get(&THING).map_or(&[], |it| it));
        let (individuals, classes): (Vec<_>, Vec<_>) =
            top.into_iter().partition(|&it| self.is_individual(it));
        let (mut top, isolated): (Vec<_>, Vec<_>) =
            classes.into_iter().partition(|it| self.below.contains_key(it));
        top.sort_by_key(|it| Reverse(sizes.get(it)));
        let unsatisfiable = self.sorted(&Vec::from_iter(self.taxonomy.unsatisfiable()));
        for (members, most, noun, rest) in [
            (isolated, MOST_LOOSE, "class", " with nothing above or below"),
            (individuals, MOST_LOOSE, "individual", " of no named class"),
            (unsatisfiable, 0, "unsatisfiable class", ""),
        ] {
            if members.len() <= most {
                top.extend(members);
            } else {
                self.groups.push(Group { label: counted(members.len(), noun) + rest, members });
            }
        }
        self.below.insert(THING, top);
    }

    fn is_individual(&self, name: ConceptId) -> bool {
        self.taxonomy.kind(name) == Concept::Individual
    }

    /// Classes before individuals, each by the alphabet.
    fn sorted(&self, names: &[ConceptId]) -> Vec<ConceptId> {
        let text = |name| self.taxonomy.name(name).trim_start_matches('\'').to_lowercase();
        let mut names = names.to_vec();
        names.sort_by_cached_key(|&it| (self.is_individual(it), text(it)));
        names
    }

    fn draft(&self, key: Key) -> Draft<Key> {
        let edges = |names: &[ConceptId]| unlabelled(names.iter().map(|&it| Key::Name(it)));
        let name = match key {
            Key::Name(name) => name,
            Key::Group(group) => {
                let Group { label, members } = &self.groups[group];
                let (label, notes) = (label.clone(), Vec::new());
                return Draft { label, role: Role::Inner, notes, edges: edges(members) };
            }
        };
        let taxonomy = self.taxonomy;
        let (label, below) = (taxonomy.name(name), self.below.get(&name).map_or(&[][..], |it| it));
        let same = |it| format!("SameAs {}", taxonomy.name(it));
        let equivalent = |it| format!("EquivalentTo {}", taxonomy.name(it));
        let equivalents = || taxonomy.equivalents(name).map(equivalent).collect();
        let (role, notes, edges) = if self.is_individual(name) {
            let notes = taxonomy.same_individuals(name).map(same);
            (Role::Given, ["an individual".into()].into_iter().chain(notes).collect(), Vec::new())
        } else if taxonomy.is_unsatisfiable(name) {
            (Role::Failed, vec!["EquivalentTo owl:Nothing".into()], Vec::new())
        } else if name == THING {
            let groups = unlabelled((0..self.groups.len()).map(Key::Group));
            (Role::Focus, equivalents(), [edges(below), groups].concat())
        } else {
            (Role::Inner, equivalents(), edges(&self.sorted(below)))
        };
        Draft { label, role, notes, edges }
    }

    /// A name's IRI, and then the name and the IRI of each class that it stands for.
    fn aliases(&self, key: Key) -> Vec<Label> {
        let (Key::Name(name), taxonomy) = (key, self.taxonomy) else { return Vec::new() };
        let mut aliases = vec![Label::new(taxonomy.iri(name))];
        if !self.is_individual(name) && !taxonomy.is_unsatisfiable(name) {
            for other in taxonomy.equivalents(name) {
                aliases.extend([Label::new(taxonomy.name(other)), Label::new(taxonomy.iri(other))]);
            }
        }
        aliases
    }
}
