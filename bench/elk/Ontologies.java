import java.io.File;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.formats.FunctionalSyntaxDocumentFormat;
import org.semanticweb.owlapi.io.FileDocumentSource;
import org.semanticweb.owlapi.model.OWLDocumentFormat;
import org.semanticweb.owlapi.model.OWLOntology;
import org.semanticweb.owlapi.model.OWLOntologyCreationException;

/** Loads with the format named, so that no time goes on trying other parsers. */
final class Ontologies {
    static OWLOntology load(String path) throws OWLOntologyCreationException {
        return load(path, new FunctionalSyntaxDocumentFormat());
    }

    static OWLOntology load(String path, OWLDocumentFormat format) throws OWLOntologyCreationException {
        return OWLManager.createOWLOntologyManager()
                .loadOntologyFromOntologyDocument(new FileDocumentSource(new File(path), format));
    }
}
