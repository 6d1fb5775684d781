"""The suites that set whycert, with its check included, beside its peers."""

import re
from dataclasses import replace
from functools import partial

import answers
from inputs import Batch, Ontology, Program
from measure import Command, Contender, Result
from report import comparison
from setting import Setting

ASCENT_PROGRAMS = {"tc_rand": "tc", "tc_chain": "tc", "sg": "sg", "andersen": "andersen"}
NEMO_SECONDS = 12
QUICK_SECONDS = 0.2


def model(setting: Setting) -> None:
    races = {program.name: race_model(setting, program) for program in setting.inputs.workloads()}
    note = (
        "Soufflé is compiled. Ascent is the faster of its serial and parallel forms. Only Nemo writes its rows. "
        "Memory is set against Soufflé's."
    )
    comparison("model", note, races, "Soufflé")


def further(setting: Setting) -> None:
    groups = {
        "model, further programs that were tuned on": setting.inputs.further_programs(),
        "model, programs that were held out": setting.inputs.held_out_programs(),
        "model, programs given by `--programs`": setting.inputs.given_programs(),
    }
    for title, programs in groups.items():
        if races := {program.name: race_model(setting, program) for program in programs}:
            comparison(title, "Soufflé is compiled.", races)


def race_model(setting: Setting, program: Program) -> dict[str, Result]:
    relations = re.findall(r"^\s*\.printsize\s+(\w+)", program.source.read_text(encoding="utf-8"), re.MULTILINE)
    if not relations:
        raise SystemExit(f"{program.source} needs a line `.printsize RELATION` for each relation to compare")
    command: Command = [setting.whycert, "model", program.source, "-F", program.facts, "--json"]
    contenders = [Contender("whycert", command, partial(answers.whycert_sizes, relations), always_repeat=True)]
    if souffle := setting.peers.souffle(program.source):
        command = [souffle, f"-j{setting.cores}", "-F", program.facts, "-D", setting.scratch]
        contenders.append(Contender("Soufflé", command, answers.printed_sizes))
    rules = program.source.with_suffix(".rls")
    if rules.exists() and (nemo := setting.peers.nemo):
        exports = setting.scratch / f"nemo-{program.name}"
        command = [*nemo, rules, program.facts.parent, exports]
        contenders.append(Contender("Nemo", command, lambda _: answers.exported_sizes(exports), limit=NEMO_SECONDS))
    forms = ["serial", "parallel"]
    if program.sizes and program.name in ASCENT_PROGRAMS and (ascent := setting.peers.ascent):
        for form in forms:
            command = [ascent, ASCENT_PROGRAMS[program.name], form, program.facts]
            contenders.append(Contender(f"Ascent, {form}", command, answers.printed_sizes))
    results = setting.timer.race(f"model {program.name}", contenders, program.sizes)
    if both := [results.pop(name) for name in list(results) if name.startswith("Ascent")]:
        results["Ascent"] = min(both, key=lambda result: float("inf") if result.fault else result.seconds)
    return results


def classify(setting: Setting) -> None:
    races = {ontology.name: race_classify(setting, ontology) for ontology in setting.inputs.ontologies()}
    comparison("classify", "All read the same file and write the direct taxonomy. ELK reads with the OWL API.", races)


def classify_dl(setting: Setting) -> None:
    races = {it.name: race_classify(setting, it, in_el=False) for it in setting.inputs.dl_ontologies()}
    is_quick = {
        name: "Konclude" in it and not it["Konclude"].fault and it["Konclude"].seconds <= QUICK_SECONDS
        for name, it in races.items()
    }
    for title, wanted in [("classify in OWL 2 DL", False), ("classify in OWL 2 DL, small ontologies", True)]:
        note = f"Konclude needs {'at most' if wanted else 'over'} {QUICK_SECONDS} seconds for these."
        comparison(title, note, {name: it for name, it in races.items() if is_quick[name] == wanted})


def race_classify(setting: Setting, ontology: Ontology, in_el: bool = True) -> dict[str, Result]:
    ofn, xml = setting.scratch / "taxonomy.ofn", setting.scratch / "taxonomy.xml"
    command: Command = [setting.whycert, "classify", ontology.file, "-o", ofn]
    contenders = [Contender("whycert", command, lambda _: answers.functional_pairs(ofn), always_repeat=True)]
    if setting.peers.installed("Konclude", "Konclude") and ontology.file.suffix == ".ofn":
        command = ["Konclude", "classification", "-w", str(setting.cores), "-i", ontology.file, "-o", xml]
        contenders.append(Contender("Konclude", command, lambda _: answers.xml_pairs(xml)))
    if in_el and (elk := setting.peers.java("ELK", "Classify", setting.peers.elk)):
        contenders.append(Contender("ELK", [*elk, ontology.file, ofn], lambda _: answers.functional_pairs(ofn)))
    return setting.timer.race(f"classify {ontology.name}", contenders, ontology.pairs)


def justify(setting: Setting) -> None:
    races = {batch.name: race_justify(setting, batch) for batch in setting.inputs.batches()}
    note = "All justifications of 100 goals. PULi only counts them; whycert prints them to /dev/null."
    comparison("justify", note, races)


def race_justify(setting: Setting, batch: Batch) -> dict[str, Result]:
    command: Command = [setting.whycert, "justify", batch.file, "--all", "--goals", batch.goals]
    counting = Contender("whycert", [*command, "--json"], answers.whycert_counts)
    counted = replace(setting.timer, runs=1).race(f"count {batch.name}", [counting], batch.counts)
    if counted["whycert"].fault:
        return counted
    contenders = [Contender("whycert", command, None, always_repeat=True)]
    if puli := setting.peers.java("ELK with PULi", "Justify", setting.peers.elk, setting.peers.puli):
        contenders.append(Contender("ELK with PULi", [*puli, batch.file, batch.queries], answers.printed_counts))
    return setting.timer.race(f"justify {batch.name}", contenders, batch.counts)
