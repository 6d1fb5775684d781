import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.liveontologies.puli.Inference;
import org.liveontologies.puli.Proof;
import org.liveontologies.puli.pinpointing.InterruptMonitor;
import org.liveontologies.puli.pinpointing.ResolutionJustificationComputation;
import org.semanticweb.elk.owl.interfaces.ElkAxiom;
import org.semanticweb.elk.owl.visitors.DummyElkAxiomVisitor;
import org.semanticweb.elk.owlapi.ElkReasonerFactory;
import org.semanticweb.elk.owlapi.wrapper.OwlConverter;
import org.semanticweb.elk.reasoner.Reasoner;
import org.semanticweb.elk.reasoner.entailments.model.Entailment;
import org.semanticweb.elk.reasoner.entailments.model.HasReason;
import org.semanticweb.elk.reasoner.query.VerifiableQueryResult;
import org.semanticweb.elk.reasoner.tracing.DummyConclusionVisitor;
import org.semanticweb.elk.reasoner.tracing.TracingInference;
import org.semanticweb.elk.reasoner.tracing.TracingInferencePremiseVisitor;

/** {@code Justify IN.ofn QUERIES.tsv} prints each goal's number of justifications, by ELK's tracing and PULi 0.1. */
final class Justify {
    private record Step(Object getConclusion, List<?> getPremises, Set<ElkAxiom> axioms) implements Inference<Object> {
        @Override
        public String getName() {
            return "step";
        }
    }

    public static void main(String[] arguments) throws Exception {
        var ontology = Ontologies.load(arguments[0]);
        var factory = ontology.getOWLOntologyManager().getOWLDataFactory();
        Reasoner reasoner = new ElkReasonerFactory().createReasoner(ontology).getInternalReasoner();
        List<ElkAxiom> goals = Files.readAllLines(Path.of(arguments[1])).stream()
                .skip(1)
                .map(row -> row.split("\t"))
                .map(row -> factory.getOWLSubClassOfAxiom(factory.getOWLClass(row[0]), factory.getOWLClass(row[1])))
                .<ElkAxiom>map(OwlConverter.getInstance()::convert)
                .toList();
        var results = reasoner.checkEntailment(goals);
        for (ElkAxiom goal : goals) {
            System.out.println(count(reasoner, results.get(goal)));
        }
        System.exit(0);
    }

    private static long count(Reasoner reasoner, VerifiableQueryResult result) throws Exception {
        var evidence = result.getEvidence(false);
        // The evidence leads from the goal to conclusions of the saturation, and tracing from those to axioms.
        Proof<Step> proof = conclusion -> {
            List<Step> steps = new ArrayList<>();
            if (conclusion instanceof Entailment) {
                for (var inference : evidence.getInferences(conclusion)) {
                    List<Object> premises = new ArrayList<>(inference.getPremises());
                    if (inference instanceof HasReason<?> reasoned) {
                        premises.add(reasoned.getReason());
                    }
                    steps.add(new Step(conclusion, premises, Set.of()));
                }
            } else {
                for (var inference : reasoner.getProof().getInferences(conclusion)) {
                    steps.add(new Step(conclusion, inference.getPremises(), axioms(inference)));
                }
            }
            return steps;
        };
        long[] found = {0};
        ResolutionJustificationComputation.<Object, Step, ElkAxiom>getFactory()
                .create(proof, Step::axioms, InterruptMonitor.DUMMY)
                .newEnumerator(result.getEntailment())
                .enumerate(justification -> found[0]++);
        return found[0];
    }

    private static Set<ElkAxiom> axioms(TracingInference inference) {
        Set<ElkAxiom> axioms = new HashSet<>();
        var collector = new DummyElkAxiomVisitor<Boolean>() {
            @Override
            protected Boolean defaultVisit(ElkAxiom axiom) {
                return axioms.add(axiom);
            }
        };
        inference.accept(new TracingInferencePremiseVisitor<Void>(new DummyConclusionVisitor<Void>(), collector));
        return axioms;
    }
}
