//! Lines of a formal proof that say more than the steps that were read from them.

use whycert_audit::Posed;
use whycert_syntax::Document;

/// Any other sign outside ASCII may deny a statement or add an operand to it, as `∉` and `∩` do.
const KNOWN_SIGNS: &str = "⊑⊒≡⊓⊔∃∀¬⊤⊥∘⁻∧–—…•·‘’“”✓✔✅∎□■≠≤≥→←⇒⟹⟶⊢⊣⊨∴∵\u{fe0f}";

/// The first line with a step that was read only in part, and that step's position.
pub(super) fn partly_read<'t>(posed: &Posed, text: &'t str) -> Option<(usize, &'t str)> {
    let lines: Vec<_> = text.lines().collect();
    let mut previous = None;
    posed.origins.iter().enumerate().find_map(|(step, origin)| {
        let line = *lines.get(origin.line.checked_sub(1)?)?;
        let is_new = previous.replace(origin.line) != Some(origin.line);
        (is_new && (has_unknown_sign(line) || has_lone_class(posed.asked.document(), line)))
            .then_some((step, line))
    })
}

fn has_unknown_sign(line: &str) -> bool {
    let is_known = |it: char| {
        it.is_ascii() || it.is_alphanumeric() || it.is_whitespace() || KNOWN_SIGNS.contains(it)
    };
    let mut unquoted = line.split('"').step_by(2);
    unquoted.any(|it| !it.chars().all(is_known) || it.contains("\\cap") || it.contains("\\cup"))
}

/// Whether a class is joined to an axiom by something that no notation has: `A ⊑ B AND C`.
fn has_lone_class(document: &Document, line: &str) -> bool {
    let Document::Owl(ontology) = document else { return false };
    let has_list =
        line.contains(['{', '(']) || line.contains("Disjoint") || line.contains("Classes");
    let line = line.replace(" AND ", "&").replace(" OR ", "&");
    let is_class = |part: &str| {
        let name = part.split(" (").next().unwrap_or(part);
        let name = name.trim_matches(|it: char| !it.is_alphanumeric());
        !name.is_empty()
            && !name.contains(' ')
            && ontology.canonical_goal(&format!("{name} SubClassOf {name}")).is_ok()
    };
    line.split(|it| "&|+".contains(it) || it == ',' && !has_list).any(is_class)
}
