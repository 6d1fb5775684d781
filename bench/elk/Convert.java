import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import org.semanticweb.owlapi.formats.FunctionalSyntaxDocumentFormat;
import org.semanticweb.owlapi.formats.OBODocumentFormat;
import org.semanticweb.owlapi.model.OWLAxiom;
import org.semanticweb.owlapi.model.OWLOntology;

/** {@code Convert IN.obo OUT.ofn} keeps the logical axioms alone, without their annotations. */
final class Convert {
    public static void main(String[] arguments) throws Exception {
        OWLOntology source = Ontologies.load(arguments[0], new OBODocumentFormat());
        OWLOntology logical = source.getOWLOntologyManager()
                .createOntology(source.logicalAxioms().<OWLAxiom>map(axiom -> axiom.getAxiomWithoutAnnotations()));
        try (var out = new BufferedOutputStream(new FileOutputStream(arguments[1]))) {
            logical.saveOntology(new FunctionalSyntaxDocumentFormat(), out);
        }
    }
}
