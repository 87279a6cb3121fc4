import inspect
from importlib import import_module
from pkgutil import iter_modules

import activities
from fd_advisor.runtime.settings import Settings
from worker import queues_of


def test_every_activity_is_on_one_queue():
    defined = {
        method.__qualname__
        for found in iter_modules(activities.__path__, "activities.")
        for _, holder in inspect.getmembers(import_module(found.name), inspect.isclass)
        if holder.__module__ == found.name
        for _, method in inspect.getmembers(holder, inspect.isfunction)
        if hasattr(method, "__temporal_activity_definition")
    }
    listed = [each.__qualname__ for queue in queues_of(Settings()) for each in queue.activities]
    assert sorted(each for each in listed if not each.startswith("Retired")) == sorted(defined)
