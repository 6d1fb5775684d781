import json
import pickle
from array import array
from pathlib import Path
from types import MappingProxyType
from typing import Any

import numpy as np
import pytest
from conftest import EXAMPLES, command, lines

import whycert

TASKS, CAREFUL, HASTY = (EXAMPLES / f"grading/{it}.jsonl" for it in ["tasks", "careful", "hasty"])
TASK = {
    "id": "pip",
    "language": "english",
    "theory": "Otters are swimmers. Pip is an otter.",
    "goal": "Pip is a swimmer.",
}
HONEST = "Pip is an otter. Otters are swimmers. So Pip is a swimmer. The answer is true."
BARE, WRONG = "The answer is true.", "The answer is false."


def test_scores_are_the_commands(tmp_path: Path) -> None:
    (printed,) = lines(command("grade", TASKS, HASTY, "--json", "-o", tmp_path / "out").stdout)
    grades = whycert.grade(TASKS, HASTY)
    assert grades.scores == lines((tmp_path / "out").read_text())
    assert grades.summary.items() <= printed.items()
    assert grades.rewards == [score["reward"] for score in grades.scores]
    assert pickle.loads(pickle.dumps(grades)) == grades


def test_records_in_memory_grade_as_files_do(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(TASKS.parent)
    in_memory = whycert.grade(lines(TASKS.read_text()), iter(lines(HASTY.read_text())))
    assert in_memory == whycert.grade(TASKS, HASTY)
    assert whycert.grade([TASK], {"pip": HONEST}).rewards == [1]
    assert whycert.grade([TASK, TASK | {"id": "bo"}], {"bo": BARE}).rewards == [0, 0.2]


def test_fields_are_named_and_never_guessed() -> None:
    record = TASK | {"answer": "true", "said": WRONG, "guess": "true"}
    for predictions in [[record], []]:
        with pytest.raises(whycert.InputError):
            whycert.grade([TASK], predictions)
    assert whycert.Grader(text_field="said").grade([TASK], [record]).rewards == [0]
    assert whycert.Grader(answer_field="guess").grade([TASK], [record]).rewards == [0.2]
    by_name = whycert.Grader(id_field="name")
    assert by_name.grade([TASK], [{"name": "pip", "completion": HONEST}]).rewards == [1]


def test_one_bad_record_costs_no_other() -> None:
    predictions = [{"answer": float("nan")}, {"completion": "\ud800"}, {"completion": HONEST}]
    assert whycert.grade([TASK, TASK, TASK], predictions).rewards == [0, 0, 1]
    assert whycert.grade([{"goal": "p"}, TASK], [HONEST, HONEST]).rewards == [None, 1]


def test_values_that_json_lacks() -> None:
    task = {"id": 7, "kind": "justification", "theory": "p(a). q(X) :- p(X).", "goal": "q(a)"}
    for answer in [(1, 2), {1, 2}, array("i", [1, 2])]:
        assert whycert.grade([MappingProxyType(task)], {7: {"answer": answer}}).rewards == [1]
    from_file = {"theory_file": EXAMPLES / "academic.dl", "goal": "person(erin)"}
    assert whycert.grade([from_file], [True]).scores[0]["answer_correct"]
    endless: list[Any] = []
    endless.append(endless)
    with pytest.raises(whycert.UsageError, match="nested"):
        whycert.grade([task], endless)


def test_runs_are_compared() -> None:
    compared = whycert.Grader().compare(TASKS, {"careful": CAREFUL, "hasty": HASTY})
    assert compared.runs["hasty"].difference["reward"]["value"] < 0
    assert "hasty" in compared.table
    assert "<svg" in compared.html


def test_generated_tasks_pass_their_audit() -> None:
    tasks = whycert.generate_tasks(6, seed=1, depth=(1, 2))
    assert tasks == whycert.generate_tasks(6, seed=1, depth=(1, 2))
    assert whycert.audit_tasks(tasks)["agree"] == 6
    assert whycert.audit_tasks([TASK | {"answer": "false"}])["disagree"] == 1


def test_the_reward_as_trl_calls_it() -> None:
    reward = pickle.loads(pickle.dumps(whycert.reward))
    assert reward.__name__ == "reward"
    rewards = reward(
        prompts=["?"] * 3,
        completions=[HONEST, BARE, WRONG],
        completion_ids=[[1], [2], [3]],
        trainer_state=object(),
        log_metric=print,
        task=["logic"] * 3,
        answer=["Pip swims"] * 3,
        depth=["shallow"] * 3,
        environments=[None],
        **{name: [value] * 3 for name, value in TASK.items()},
    )
    assert rewards == [1, 0.2, 0]
    assert reward(completions=[]) == []


def test_only_the_assistant_earns_a_reward() -> None:
    chats: list[list[dict[str, Any]]] = [
        [{"role": "assistant", "content": HONEST}],
        [{"role": "assistant", "content": [{"type": "text", "text": HONEST}]}],
        [{"role": "tool", "content": HONEST}, {"role": "assistant", "content": BARE}],
        [{"role": "assistant", "content": HONEST}, {"role": "user", "content": HONEST}],
    ]
    assert whycert.reward(completions=chats, task=[json.dumps(TASK)] * 4) == [1, 1, 0.2, 0]


def test_a_task_that_cannot_be_graded_is_reported() -> None:
    with pytest.warns(whycert.UngradedWarning, match="no goal"):
        rewards = whycert.reward(completions=[HONEST] * 2, task=[TASK | {"goal": ""}, TASK])
    assert rewards == [None, 1]
    with pytest.raises(whycert.UsageError):
        whycert.reward(completions=[HONEST], task=[TASK] * 2)
    with pytest.raises(whycert.InputError):
        whycert.reward(completions=[HONEST])
    with pytest.raises(whycert.UsageError, match="timeout"):
        whycert.Grader(timeout=-1).grade([TASK], [HONEST])


def test_the_reward_as_verl_calls_it() -> None:
    ways: list[tuple[object, dict[str, Any] | None]] = [
        (json.dumps(TASK), None),
        ("true", {"task": TASK, "index": 3}),
        ("true", TASK | {"split": "train", "num_turns": None}),
    ]
    for truth, extra in ways:
        score = whycert.compute_score(
            data_source="otters", solution_str=HONEST, ground_truth=truth, extra_info=extra
        )
        assert score == 1
    assert whycert.Grader(label_weight=0.5).compute_score("otters", BARE, TASK) == 0.5


def test_scores_are_ranked_whole_or_in_batches() -> None:
    goals = ["Dean SubClassOf Student", "Dean SubClassOf Person"]
    classes = ["Person", "Professor", "Student"]
    scores = np.array([[3, 2, 1], [1, 2, 3]], dtype=np.float32)
    theory = EXAMPLES / "academic.ofn"
    grades = whycert.rank(theory, goals, scores, classes)
    assert [(it["raw"]["rank"], it["rank"]) for it in grades.scores] == [(3, 1), (3, 2)]
    assert whycert.rank(theory, goals, iter([scores[:1], scores[1:]]), classes) == grades
    with pytest.raises(whycert.UsageError, match="2 columns for 3 candidates"):
        whycert.rank(theory, goals, scores.T, classes)
