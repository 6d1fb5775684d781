// The corpus's files or, if there is none, generated ones that have the same names and figures.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

import { example, file } from "./whycert.js";

const corpus = process.env.WHYCERT_CORPUS;
const isReal = existsSync(corpus);
const real = (path) => gunzipSync(readFileSync(join(corpus, `${path}.gz`))).toString();

export const OBO = "http://purl.obolibrary.org/obo/";
export const range = (count, make) => Array.from({ length: count }, (_, at) => make(at));
export const ontology = (...axioms) => `Prefix(obo:=<${OBO}>)\nPrefix(:=<http://e/>)\nOntology(\n${axioms.flat(9).join("\n")}\n)\n`;
export const chain = (length) => `reach(n0). reach(Y) :- edge(X, Y), reach(X).\n${range(length, (at) => `edge(n${at}, n${at + 1}).`).join("\n")}`;

function cells() {
  const named = (id, label, ...parents) => [
    `Declaration(Class(obo:${id})) AnnotationAssertion(rdfs:label obo:${id} "${label}")`,
    parents.map((it) => `SubClassOf(obo:${id} obo:${it})`),
  ];
  return ontology(
    named("BFO_0000002", "continuant"),
    named("CL_0000255", "eukaryotic cell", "BFO_0000002"),
    named("CL_0000540", "neuron", "BFO_0000002"),
    named("CL_0000679", "glutamatergic neuron", "CL_0000540"),
    named("CL_0000527", "efferent neuron", "CL_0000540"),
    named("CL_0000100", "motor neuron", "CL_0000527"),
    named("CL_0008048", "upper motor neuron", "CL_0000100", "CL_0000255", "CL_0000679"),
    range(15, (at) => named(`CL_1${at}`, `motor neuron of kind ${at}`, "CL_0000100")),
    range(40, (at) => named(`CL_2${at}`, `motor neuron precursor ${at}`, "CL_0000540")),
    range(300, (at) => named(`CL_3${at}`, `absent and obsolete ${at}`)),
    range(100, (at) => `Declaration(NamedIndividual(obo:AAA_${at}))`),
    named("UBERON_0001211", "Peyer's patch", "BFO_0000002"),
    named("PATO_0000001", "quality"),
    named("CL_0000845", "marginal zone B cell of spleen", "CL_0000540", "PATO_0000001"),
    "DisjointClasses(obo:BFO_0000002 obo:PATO_0000001)",
    "SubClassOf(obo:CL_0000540 ObjectAllValuesFrom(:partOf obo:BFO_0000002))",
  );
}

// Ten steps that have one way each, six that have two, and one that has seven.
function ways() {
  const counts = [...range(10, () => 1), ...range(6, () => 2), 7];
  const at = (step) => ({ 0: "obo:CL_0002678", [counts.length]: "obo:CL_0000255" })[step] ?? `:S${step}`;
  const way = (step, n) => `SubClassOf(${at(step)} ObjectIntersectionOf(${at(step + 1)} :Way${step}_${n}))`;
  return ontology(counts.map((count, step) => range(count, (n) => way(step, n))));
}

const labelled = isReal ? real("owl/real/cl-composite.ofn") : cells();
export const CL = file("cl.ofn", labelled);
export const CL_EL = file("cl.el.ofn", isReal ? real("owl/real/cl-composite.el.ofn") : ways());

// Two edits, each of which gives many classes a new superclass.
const EDITS = "SubClassOf(obo:CL_0000100 obo:CL_0000679)\nSubClassOf(obo:CL_0000540 obo:CL_0000255)\n)\n";
export const CL_EDITED = file("cl.edited.ofn", labelled.replace(/\)\s*$/, EDITS));

export const [TASKS, CHAINS] = isReal
  ? ["prontoqa_dev.json", "prontoqa_cot_mistral-7b.json"].map((name) => file(name, real(`grading/${name}`)))
  : ["tasks.jsonl", "hasty.jsonl"].map((name) => example(`grading/${name}`));

const toppings = (...names) => names.map((it) => `SubClassOf(:American ObjectSomeValuesFrom(:hasTopping :${it}))`);
export const PIZZA = file(
  "pizza.ofn",
  isReal
    ? real("owl/dl/pizza.ofn")
    : ontology(
        toppings("MozzarellaTopping", "PeperoniSausageTopping"),
        "SubClassOf(:American ObjectMinCardinality(3 :hasTopping))",
        "SubClassOf(:VegetarianPizza ObjectAllValuesFrom(:hasTopping ObjectComplementOf(:PeperoniSausageTopping)))",
      ),
);

// 30 root causes, and 400 classes that inherit them.
export const FAULTY = file(
  "faulty.ofn",
  ontology(
    "DisjointClasses(:Continuant :Occurrent)",
    range(30, (at) => `SubClassOf(:Root${at} :Continuant)\nSubClassOf(:Root${at} :Occurrent)`),
    range(400, (at) => `SubClassOf(:DerivedClass${at} :Root${at < 200 ? 0 : at % 30})`),
  ),
);
