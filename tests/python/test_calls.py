"""Calls behave as Python's own do."""

import graphlib
import inspect
import multiprocessing
import os
import re
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import stratawalk
from stratawalk import InputError, Network

COMMANDS = {
    **{name: getattr(Network, name) for name in ("local", "scan", "hidden", "complexes")},
    **{name: getattr(stratawalk, name) for name in ("evaluate", "validate", "enrich", "coexpress")},
    **{
        f"generate {name}": getattr(stratawalk.generate, name)
        for name in ("multiplex", "modular", "hidden", "layers")
    },
}
RENAMED = {"as": "protocol", "no_layers": "by_layer", "stratum": "strata", "network": "found"}


@pytest.mark.parametrize("name", COMMANDS)
def test_every_flag_is_a_keyword_with_its_default(command, name):
    keywords = inspect.signature(COMMANDS[name]).parameters
    elsewhere = set(re.findall(r"^ +(\w+):", stratawalk.read.__doc__, re.M))
    elsewhere |= {"help", "output", "format", "seed", "seeds", "json", "per_set", "truth", "report"}
    flags = re.findall(r"^  (?:-\w,)?--([\w-]+)(.*)", command(*name.split(), "--help"), re.M)
    compared = 0
    for flag, rest in flags:
        keyword = RENAMED.get(flag.replace("-", "_"), flag.replace("-", "_"))
        if keyword in elsewhere or (keyword == "sets" and name != "enrich"):
            continue
        assert keyword in keywords
        # CLI11 shows a default as `TYPE=VALUE` up to its version 2.1, and then as `TYPE [VALUE]`.
        shown = re.match(r" [\w|:]+(?:=| \[)([^\]\s]+)", rest)
        default = keywords[keyword].default
        if shown and isinstance(default, str | int | float):
            assert type(default)(shown[1]) == default
            compared += 1
    assert compared >= 4


def test_docstrings_list_the_options():
    assert "restart=0.5: Chance of returning" in Network.local.__doc__
    assert all(getattr(stratawalk, name).__doc__ for name in stratawalk.__all__)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        (dict(restart=0), InputError, "^restart must be from"),
        (dict(layer_weight={"none": 2}), InputError, "^layer_weight: there is no layer none"),
        (dict(method="fast"), InputError, "use one of walk, exact"),
        (dict(cut="top"), InputError, "top:N"),
        (dict(walkers=-1), InputError, "out of range"),
        (dict(threads=-1), InputError, "threads must be"),
        (dict(gpus=[999]), InputError, "^gpus: "),
        (dict(resume=True), InputError, "add output="),
        (dict(restart="half"), TypeError, "restart cannot be 'half'"),
        (dict(walker=3), TypeError, "did you mean walkers"),
    ],
)
def test_wrong_options_raise(network, options, error, message):
    with pytest.raises(error, match=message):
        network.scan(**options)
    assert len(network.scan(network.nodes[:2], walkers=8)) == 2


def test_keywords_take_numpys_values_and_none(network, edges):
    seed = network.nodes[0]
    given = dict(nested=np.False_, walkers=np.int64(2048), cut=None, progress=False)
    assert stratawalk.read([edges]).local(seed, **given).members == network.local(seed).members


def test_wrong_input_raises(network, edges, tmp_path):
    assert issubclass(InputError, ValueError)
    with pytest.raises(InputError, match="did you mean"):
        network.local(network.nodes[0] + "?")
    with pytest.raises(InputError, match="no seed"):
        network.scan([])
    with pytest.raises(FileNotFoundError):
        stratawalk.read(tmp_path / "absent.tsv")
    with pytest.raises(TypeError, match="min_weight"):
        stratawalk.read(edges, minweight=1)
    with pytest.raises(InputError, match="auto or a whole number"):
        network.hidden(strata=0)
    with pytest.raises(InputError, match="also an input"):
        network.local(network.nodes[0]).write(edges)
    with pytest.raises(OSError, match="No space left"):
        network.local(network.nodes[0]).write("/dev/full")


def test_the_model_is_kept_until_its_options_change(edges, monkeypatch):
    built = []
    model = stratawalk._core.Model
    monkeypatch.setattr(stratawalk._core, "Model", lambda *given: built.append(1) or model(*given))
    network = stratawalk.read(edges)
    seed = network.nodes[0]
    first = network.local(seed)
    network.scan([seed], restart=0.2, random_seed=5)
    assert len(built) == 1
    assert network.local(seed, layer_change=0).scores[0] != first.scores[0] and len(built) == 2


def test_ctrl_c_stops_a_scan_and_other_threads_run_meanwhile(network):
    """Only a thread that runs during the scan can send the signal."""
    steps = []
    started = threading.Event()

    def interrupt():
        started.wait(60)
        time.sleep(0.02)
        os.kill(os.getpid(), signal.SIGINT)

    def watch(done, total, unit):
        steps.append((done, total, unit))
        started.set()

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # So that the callback itself never hands over the GIL.
    threading.Thread(target=interrupt).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            network.scan([network.nodes[:9]] * 30_000, progress=watch, threads=1)
    finally:
        sys.setswitchinterval(interval)
        signal.signal(signal.SIGINT, previous)
    assert steps[-1][0] < steps[-1][1] == 30_000 and steps[-1][2] == "seeds"
    assert len(network.local(network.nodes[0])) > 1


@pytest.mark.parametrize("name", ["hidden", "complexes"])
def test_progress_can_stop_any_job(network, name):
    def stop(*_):
        raise LookupError

    with pytest.raises(LookupError):
        getattr(network, name)(progress=stop)


def test_progress_shows_only_where_someone_watches(capsys, monkeypatch):
    def shown(**options):
        with stratawalk._options.Job(options) as run:
            if run.progress:
                run.progress(256, 257, "seeds")
        return capsys.readouterr().err

    assert shown() == ""
    monkeypatch.setitem(sys.modules, "ipykernel", sys)
    assert "256/257" in shown()
    assert shown(quiet=True) == ""


def test_threads_share_a_network(network):
    def members(number):
        return network.local(network.nodes[number], layer_change=number % 2).members

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(members, range(12))) == [members(number) for number in range(12)]


def scan_size(network):
    return len(network.scan(walkers=8, threads=2).nodes)


def test_a_forked_child_can_use_threads(network):
    expected = scan_size(network)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(scan_size, [network]).get(60) == expected


def test_a_query_may_be_made_from_a_progress_callback_or_a_fork_within_one(network):
    seed = network.nodes[0]
    expected = network.local(seed).members
    found = []

    def ask(done, *_):
        if done > 0:
            return
        found.append(network.local(seed).members)
        with ThreadPoolExecutor(1) as thread:  # The child lacks the thread that is scanning.
            found.append(thread.submit(members_in_a_fork, network, seed).result(60))

    network.scan(walkers=8, progress=ask)
    assert found == [expected, expected]


def members_in_a_fork(network, seed):
    context = multiprocessing.get_context("fork")
    answers = context.Queue()
    child = context.Process(target=lambda: answers.put(network.local(seed).members), daemon=True)
    child.start()
    return answers.get(timeout=30)


def test_the_modules_import_no_cycle():
    package = Path(stratawalk.__file__).parent
    imports = {
        path.stem: set(re.findall(r"from \.(_\w+) import", path.read_text()))
        for path in package.glob("_[a-z]*.py")
    }
    assert imports["_network"] >= {"_results", "_dask"}
    graphlib.TopologicalSorter(imports).prepare()
