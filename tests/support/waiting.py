import time

PATIENCE = 120  # Seconds. It bounds a hang, and is no measure of speed.


def eventually(probe, what="the condition"):
    """The first true result of `probe`."""
    deadline, pause = time.monotonic() + PATIENCE, 0.05
    while not (result := probe()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(pause)
        pause = min(1.2 * pause, 0.3)  # Asking often slows what is being waited for.
    return result
