"""The Advisory workflow as a LangGraph graph, on the same services and so the same audit rows.

It has only the paths that the benchmark takes: no policy search, renewal, retry or fallback.
"""

import operator
from typing import Annotated, Any, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.types import Send

from fd_advisor.advice.answer import Citation
from fd_advisor.advice.brief import Brief
from fd_advisor.advice.evidence import Evidence
from fd_advisor.advice.plan import Plan
from fd_advisor.advice.planning.follow_up import after_answer
from fd_advisor.advice.pricing.eligibility import Eligibility
from fd_advisor.advice.pricing.rates import OptionRates
from fd_advisor.advice.question import Reading
from fd_advisor.advice.writing.draft import Draft
from fd_advisor.messages import advisory as steps
from fd_advisor.messages import models
from fd_advisor.messages.jobs import JobRef
from runtime.wiring import Services

Update = dict[str, Any]


class State(TypedDict, total=False):
    job_id: str
    pins: steps.Pins
    model: str | None
    by_model: Reading | None
    reading: Reading
    brief: Brief
    rates: Annotated[list[OptionRates], operator.add]
    eligibility: Eligibility
    clauses: tuple[Citation, ...]
    evidence: Evidence
    draft: Draft | None


class LookUp(TypedDict):
    job_id: str
    pins: steps.Pins
    brief: Brief
    plan: Plan


def advisory_graph(services: Services) -> StateGraph[State]:
    nodes, graph = _Nodes(services), StateGraph(State)
    for name in vars(_Nodes):
        if not name.startswith("_"):
            graph.add_node(name, getattr(nodes, name))

    graph.add_edge(START, "pin_versions")
    graph.add_conditional_edges(
        "pin_versions", lambda state: "read_with_model" if state["model"] else "read_question"
    )
    graph.add_edge("read_with_model", "read_question")
    graph.add_edge("read_question", "plan_options")
    graph.add_conditional_edges("plan_options", _in_parallel)
    for look_up in ("look_up_rates", "check_eligibility", "fetch_clauses"):
        graph.add_edge(look_up, "calculate_tax")
    graph.add_conditional_edges(
        "calculate_tax", lambda state: "write_with_model" if state["model"] else "write_answer"
    )
    graph.add_edge("write_with_model", "check_draft")
    graph.add_edge("check_draft", "check_citations")
    graph.add_edge("write_answer", "check_citations")
    graph.add_edge("check_citations", "finish_job")
    graph.add_edge("finish_job", END)
    return graph


def _in_parallel(state: State) -> list[str | Send]:
    brief = state["brief"]
    rates = [
        Send("look_up_rates", {**_step(state), "brief": brief, "plan": plan})
        for plan in brief.plans
    ]
    return ["check_eligibility", "fetch_clauses", *rates]


def _step(state: State | LookUp) -> dict[str, Any]:
    return {"job_id": state["job_id"], "pins": state["pins"]}


def _turn(state: State) -> dict[str, Any]:
    return {**_step(state), "model": state["model"], "number": 1}


class _Nodes:
    def __init__(self, services: Services) -> None:
        self._do, self._models = services.advisory, services.model_work

    def pin_versions(self, state: State) -> Update:
        pinned = self._do.pin_versions(JobRef(job_id=state["job_id"]))
        return {"pins": pinned.pins, "model": pinned.models and pinned.models.fast}

    def read_with_model(self, state: State) -> Update:
        assert self._models
        return {"by_model": self._models.read(models.Turn(**_turn(state)), 1).reading}

    def read_question(self, state: State) -> Update:
        step = steps.ReadQuestion(**_step(state), by_model=state.get("by_model"))
        return {"reading": self._do.read_question(step).reading}

    def plan_options(self, state: State) -> Update:
        step = steps.PlanOptions(**_step(state), reading=state["reading"])
        return {"brief": self._do.plan_options(step).outcome}

    def look_up_rates(self, state: LookUp) -> Update:
        brief = state["brief"]
        step = steps.LookUpRates(
            **_step(state), case=brief.case, plan=state["plan"], horizon=brief.horizon
        )
        return {"rates": [self._do.look_up_rates(step).rates]}

    def check_eligibility(self, state: State) -> Update:
        step = steps.CheckEligibility(**_step(state), case=state["brief"].case)
        return {"eligibility": self._do.check_eligibility(step).eligibility}

    def fetch_clauses(self, state: State) -> Update:
        step = steps.FetchClauses(**_step(state), case=state["brief"].case)
        return {"clauses": self._do.fetch_clauses(step).clauses}

    def calculate_tax(self, state: State) -> Update:
        step = steps.CalculateTax(
            **_step(state),
            brief=state["brief"],
            rates=tuple(state["rates"]),
            eligibility=state["eligibility"],
            clauses=state["clauses"],
        )
        return {"evidence": self._do.calculate_tax(step).evidence}

    def write_answer(self, state: State) -> Update:
        step = steps.WriteAnswer(**_step(state), evidence=state["evidence"])
        return {"draft": self._do.write_answer(step).draft}

    def write_with_model(self, state: State) -> Update:
        assert self._models
        turn = models.WriteWithModel(**_turn(state), evidence=state["evidence"], refused=None)
        return {"draft": self._models.write(turn, 1).draft}

    def check_draft(self, state: State) -> None:
        assert state["draft"]
        step = models.CheckDraft(**_turn(state), evidence=state["evidence"], draft=state["draft"])
        self._do.check_draft(step)

    def check_citations(self, state: State) -> None:
        assert state["draft"]
        step = steps.CheckCitations(
            **_step(state), brief=state["brief"], evidence=state["evidence"], draft=state["draft"]
        )
        self._do.check_citations(step)

    def finish_job(self, state: State) -> None:
        so_far = after_answer(state["reading"], state["brief"])
        self._do.finish_job(steps.FinishJob(**_step(state), so_far=so_far))
