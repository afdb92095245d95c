import java.io.File;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.model.AxiomType;
import org.semanticweb.owlapi.profiles.OWL2DLProfile;
import org.semanticweb.owlapi.rdf.rdfxml.parser.RDFXMLParserFactory;

/** Loads an ontology with the OWL API, as Protégé does, and prints what it found and each breach of OWL 2 DL. */
class OwlProfile {
    public static void main(String[] arguments) throws Exception {
        var manager = OWLManager.createOWLOntologyManager();
        manager.getOntologyParsers().set(new RDFXMLParserFactory());
        var ontology = manager.loadOntologyFromOntologyDocument(new File(arguments[0]));
        var parsed = ontology.getFormat().getOntologyLoaderMetaData().orElseThrow();
        System.out.println("unparsed triples: " + parsed.getUnparsedTriples().count());
        System.out.println("imports: " + ontology.importsDeclarations().count());
        System.out.println("class assertions: " + ontology.getAxiomCount(AxiomType.CLASS_ASSERTION));
        System.out.println("definitions: " + ontology.getAxiomCount(AxiomType.EQUIVALENT_CLASSES));
        var violations = new OWL2DLProfile().checkOntology(ontology).getViolations();
        System.out.println("violations: " + violations.size());
        violations.stream().limit(10).forEach(System.err::println);
    }
}
