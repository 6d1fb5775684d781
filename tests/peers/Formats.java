import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.formats.*;
import org.semanticweb.owlapi.functional.parser.OWLFunctionalSyntaxOWLParser;
import org.semanticweb.owlapi.functional.parser.OWLFunctionalSyntaxOWLParserFactory;
import org.semanticweb.owlapi.io.OWLParserFactory;
import org.semanticweb.owlapi.io.StringDocumentSource;
import org.semanticweb.owlapi.io.StringDocumentTarget;
import org.semanticweb.owlapi.manchestersyntax.parser.ManchesterOWLSyntaxOntologyParserFactory;
import org.semanticweb.owlapi.model.*;
import org.semanticweb.owlapi.oboformat.OBOFormatOWLAPIParserFactory;
import org.semanticweb.owlapi.owlxml.parser.OWLXMLParserFactory;
import org.semanticweb.owlapi.rdf.rdfxml.parser.RDFXMLParserFactory;
import org.semanticweb.owlapi.rdf.turtle.parser.TurtleOntologyParserFactory;

/**
 * Has the OWL API write and read ontologies, for the `formats` campaign: java -cp 'JARS/*' Formats.java
 *
 * <p>Each line is a request, with tabs between its fields. Each gets a line with "ok" or the failure.
 *
 * <ul>
 *   <li>"new" forgets all ontologies.
 *   <li>"add", an ontology in functional syntax with a form feed for each line end, and the IRIs that it imports.
 *   <li>"write", the number of an ontology, a format and a file.
 *   <li>"read", a format, a file for the merged axioms, the main file, and the IRI and file of each import.
 * </ul>
 *
 * <p>Every IRI is mapped to a local file, so nothing is fetched.
 */
public final class Formats {
    static {
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "off");
    }

    private record Syntax(Supplier<OWLDocumentFormat> format, OWLParserFactory parser) {}

    private static final Map<String, Syntax> SYNTAXES = Map.of(
            "ofn", new Syntax(FunctionalSyntaxDocumentFormat::new, new OWLFunctionalSyntaxOWLParserFactory()),
            "rdf", new Syntax(RDFXMLDocumentFormat::new, new RDFXMLParserFactory()),
            "ttl", new Syntax(TurtleDocumentFormat::new, new TurtleOntologyParserFactory()),
            "owx", new Syntax(OWLXMLDocumentFormat::new, new OWLXMLParserFactory()),
            "omn", new Syntax(ManchesterSyntaxDocumentFormat::new, new ManchesterOWLSyntaxOntologyParserFactory()),
            "obo", new Syntax(OBODocumentFormat::new, new OBOFormatOWLAPIParserFactory()));

    private static final Map<IRI, File> FILES = new HashMap<>();
    private static final OWLOntologyManager WRITER = manager();
    private static final OWLOntologyManager READER = manager();
    private static final List<OWLOntology> ONTOLOGIES = new ArrayList<>();
    private static final List<OWLDocumentFormat> PREFIXES = new ArrayList<>();

    public static void main(String[] arguments) {
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var answers = System.out;
        // Some writers print remarks of their own.
        System.setOut(new PrintStream(PrintStream.nullOutputStream()));
        input.lines().forEach(line -> {
            try {
                serve(line.split("\t"));
                answers.println("ok");
            } catch (Exception | StackOverflowError failure) {
                answers.println(failure.toString().replaceAll("\\s+", " "));
            }
        });
    }

    private static void serve(String[] fields) throws Exception {
        switch (fields[0]) {
            case "new" -> {
                WRITER.clearOntologies();
                ONTOLOGIES.clear();
                PREFIXES.clear();
            }
            case "add" -> add(fields);
            case "write" -> {
                int number = Integer.parseInt(fields[1]);
                var format = SYNTAXES.get(fields[2]).format().get();
                if (format.isPrefixOWLDocumentFormat()) {
                    format.asPrefixOWLDocumentFormat().copyPrefixesFrom(PREFIXES.get(number).asPrefixOWLDocumentFormat());
                }
                write(ONTOLOGIES.get(number), format, fields[3]);
            }
            case "read" -> read(fields);
            default -> throw new IllegalArgumentException(fields[0]);
        }
    }

    private static void add(String[] fields) throws OWLException {
        var ontology = WRITER.createOntology();
        var source = new StringDocumentSource(fields[1].replace('\f', '\n'));
        PREFIXES.add(new OWLFunctionalSyntaxOWLParser().parse(source, ontology, new OWLOntologyLoaderConfiguration()));
        for (int i = 2; i < fields.length; i++) {
            var declaration = WRITER.getOWLDataFactory().getOWLImportsDeclaration(IRI.create(fields[i]));
            WRITER.applyChange(new AddImport(ontology, declaration));
        }
        ONTOLOGIES.add(ontology);
    }

    private static void read(String[] fields) throws Exception {
        READER.clearOntologies();
        READER.getOntologyParsers().set(SYNTAXES.get(fields[1]).parser());
        FILES.clear();
        for (int i = 4; i < fields.length; i += 2) {
            FILES.put(IRI.create(fields[i]), new File(fields[i + 1]));
        }
        var main = READER.loadOntologyFromOntologyDocument(new File(fields[3]));
        var merged = READER.createOntology(main.importsClosure().flatMap(OWLOntology::logicalAxioms));
        write(merged, new FunctionalSyntaxDocumentFormat(), fields[2]);
    }

    private static void write(OWLOntology ontology, OWLDocumentFormat format, String file) throws Exception {
        var target = new StringDocumentTarget();
        ontology.saveOntology(format, target);
        Files.writeString(Path.of(file), target.toString());
    }

    private static OWLOntologyManager manager() {
        var manager = OWLManager.createOWLOntologyManager();
        manager.getIRIMappers().set(List.of(iri -> IRI.create(FILES.getOrDefault(iri, new File("absent")))));
        return manager;
    }
}
