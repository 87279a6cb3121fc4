"""A worker that commits a run's second batch and then hangs, before its heartbeat."""

import threading

from fd_advisor.campaign import service as campaigns
from fd_advisor.cli.commands import worker
from fd_advisor.cli.output import print_json

send = campaigns.Campaigns._send


def stalling(self, run, batch):
    outcomes = send(self, run, batch)
    if run.seen:
        print_json({"hung": True})
        threading.Event().wait()
    return outcomes


campaigns.BATCH = 4
campaigns.Campaigns._send = stalling
worker.command()
