import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.semanticweb.HermiT.Configuration;
import org.semanticweb.HermiT.Reasoner;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.functional.parser.OWLFunctionalSyntaxOWLParser;
import org.semanticweb.owlapi.io.StringDocumentSource;
import org.semanticweb.owlapi.model.*;

/**
 * Answers a batch of entailment questions with HermiT: java -cp 'JARS/*' Hermit.java
 *
 * <p>Each input line is an ontology in functional syntax and then its goals, split by tabs. Each
 * output line has a letter per goal: y, n, or ? where HermiT fails or runs out of time.
 */
public final class Hermit {
    static {
        // The parser warns of the end of every text.
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "error");
    }

    private static final OWLOntologyManager MANAGER = OWLManager.createOWLOntologyManager();
    private static final OWLDataFactory FACTORY = MANAGER.getOWLDataFactory();
    /** Those of the current line. The manager keeps each until it is disposed of. */
    private static final List<Reasoner> REASONERS = new ArrayList<>();

    public static void main(String[] arguments) {
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        input.lines().forEach(line -> System.out.println(answer(line.split("\t"))));
    }

    private static String answer(String[] fields) {
        var prefixes = fields[0].substring(0, fields[0].indexOf("Ontology("));
        var answers = new StringBuilder();
        try {
            var reasoner = reasoner(parse(fields[0]));
            for (int i = 1; i < fields.length; i++) {
                var goals = parse(prefixes + "Ontology(" + fields[i] + ")");
                var goal = goals.logicalAxioms().findFirst().orElseThrow();
                answers.append(!reasoner.isConsistent() || entails(reasoner, goal) ? 'y' : 'n');
            }
        } catch (RuntimeException failure) {
            System.err.println(failure);
        }
        REASONERS.forEach(Reasoner::dispose);
        REASONERS.clear();
        MANAGER.clearOntologies();
        return answers + "?".repeat(fields.length - 1 - answers.length());
    }

    /**
     * Asked directly, HermiT errs on some goals with complex classes or built-in properties. So
     * such a goal is denied in a copy of the ontology, which must then be inconsistent.
     */
    private static boolean entails(Reasoner reasoner, OWLAxiom goal) {
        if (goal instanceof OWLSubClassOfAxiomSetShortCut several) {
            return several.asOWLSubClassOfAxioms().stream().allMatch(it -> entails(reasoner, it));
        }
        if (goal instanceof OWLSubClassOfAxiomShortCut one
                && !goal.isOfType(AxiomType.REFLEXIVE_OBJECT_PROPERTY)) {
            return entails(reasoner, one.asOWLSubClassOfAxiom());
        }
        if (goal instanceof OWLSubClassOfAxiom it
                && (it.getSubClass().isAnonymous() || it.getSuperClass().isAnonymous())) {
            var example = FACTORY.getOWLAnonymousIndividual();
            var denial = Stream.of(it.getSubClass(), it.getSuperClass().getObjectComplementOf())
                    .map(type -> FACTORY.getOWLClassAssertionAxiom(type, example));
            var copy = empty();
            copy.addAxioms(Stream.concat(reasoner.getRootOntology().axioms(), denial));
            return !reasoner(copy).isConsistent();
        }
        return reasoner.isEntailed(goal);
    }

    private static Reasoner reasoner(OWLOntology ontology) {
        var configuration = new Configuration();
        configuration.individualTaskTimeout = 5000;
        var reasoner = new Reasoner(configuration, ontology);
        REASONERS.add(reasoner);
        return reasoner;
    }

    private static OWLOntology parse(String text) {
        var ontology = empty();
        var source = new StringDocumentSource(text);
        new OWLFunctionalSyntaxOWLParser().parse(source, ontology, new OWLOntologyLoaderConfiguration());
        return ontology;
    }

    private static OWLOntology empty() {
        try {
            return MANAGER.createOntology();
        } catch (OWLOntologyCreationException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
