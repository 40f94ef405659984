"""The order of work, the number of processes, and what each of them is sent."""

import os
from types import SimpleNamespace

import psutil
import pytest

from o2b_ref import cores
from o2b_ref.audit.agenda import Agenda
from o2b_ref.audit.jobs import to_brief_records
from o2b_ref.audit.options import Options
from o2b_ref.audit.runner import Runner
from o2b_ref.claims.files import bundled_proofs, load
from o2b_ref.claims.records import from_records
from tests.helpers import claim, write


@pytest.fixture
def chain(tmp_path):
    text = '[[claim]]\nid = "alone"\nshow = "x^2 >= 0"\n[[claim]]\nid = "0"\nshow = "x^2 >= 0"\n'
    text += "".join(f'[[claim]]\nid = "{n}"\nshow = "x^2 >= -{n}"\nuse = "{n - 1}"\n' for n in range(1, 5))
    return load([write(tmp_path, text)])[0].claims


def test_the_longest_chain_starts_first_and_brings_what_it_uses(chain):
    agenda, order = Agenda([chain[0], chain[-1]], {chain[1]}), []
    while agenda.is_active():
        agenda.done(ready := agenda.next_ready())
        order.append(ready.id)
    assert order == ["1", "2", "3", "alone", "4"]


def test_a_job_does_not_grow_with_the_chain_below_it(chain):
    assert [record["claim"]["id"] for record in to_brief_records(chain[-1])] == ["3", "4"]


def test_a_job_states_exactly_what_the_file_does():
    for each in (each for document in load([bundled_proofs()]) for each in document.claims):
        sent = from_records(to_brief_records(each))[-1]
        assert (sent.derivation(), sent.lemmas) == (each.derivation(), each.lemmas)


@pytest.mark.parametrize(("jobs", "claims", "children"), [(1, 3, 1), (3, 4, 3), (8, 1, 1)])
def test_no_more_processes_start_than_are_allowed_or_needed(jobs, claims, children, child_processes):
    with Runner(Options(seconds=60, jobs=jobs)) as runner:
        runner.decide([claim(f"x^2 >= -{n}") for n in range(claims)])
        assert len(child_processes()) == children
    assert [outcome.verdict for outcome in runner.outcomes.values()] == ["proved"] * claims
    assert not child_processes()


def test_nothing_is_searched_past_the_deadline(chain):
    with Runner(Options(), deadline=0) as runner:
        runner.decide(chain)
    assert [outcome.reason for outcome in runner.outcomes.values()] == ["the time ran out"] * 6


@pytest.mark.parametrize(
    ("quota", "gigabytes", "expected"),
    [("max 100000", 64, 24), ("250000 100000", 64, 3), ("", 1, 4), ("max 100000", 0, 1)],
)
def test_the_cores_are_those_that_can_be_used(tmp_path, monkeypatch, quota, gigabytes, expected):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(24), raising=False)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=gigabytes * 10**9))
    monkeypatch.setattr(cores, "_QUOTA", write(tmp_path, quota, "cpu.max"))
    assert cores.usable_cores() == expected
