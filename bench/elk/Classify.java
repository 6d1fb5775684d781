import java.io.PrintWriter;
import org.semanticweb.elk.owl.interfaces.ElkClass;
import org.semanticweb.elk.owlapi.ElkReasonerFactory;
import org.semanticweb.elk.reasoner.completeness.Incompleteness;

/** {@code Classify IN.ofn OUT.ofn} writes ELK's direct taxonomy, one axiom a line. */
final class Classify {
    public static void main(String[] arguments) throws Exception {
        var reasoner = new ElkReasonerFactory().createReasoner(Ontologies.load(arguments[0]));
        var taxonomy = Incompleteness.getValue(reasoner.getInternalReasoner().getTaxonomy());
        try (var out = new PrintWriter(arguments[1], "UTF-8")) {
            for (var node : taxonomy.getNodes()) {
                ElkClass name = node.getCanonicalMember();
                for (ElkClass member : node) {
                    if (!member.equals(name)) {
                        out.println(axiom("EquivalentClasses", name, member));
                    }
                }
                if (!node.equals(taxonomy.getBottomNode())) {
                    for (var parent : node.getDirectSuperNodes()) {
                        out.println(axiom("SubClassOf", name, parent.getCanonicalMember()));
                    }
                }
            }
        }
        System.exit(0);
    }

    private static String axiom(String kind, ElkClass left, ElkClass right) {
        return kind + "(<" + left.getIri().getFullIriAsString() + "> <" + right.getIri().getFullIriAsString() + ">)";
    }
}
