"""The package beside a GPU. CTest runs this on the emulator."""

import multiprocessing
import os
import subprocess
import sys
import warnings

import pytest


def scan_with_warnings(network):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        found = network.scan(network.nodes[:4], threads=1)
    return found.to_pandas(), [str(one.message) for one in caught]


def test_a_gpu_without_room_gives_one_warning_and_the_cpus_result(network, written):
    seeds = network.nodes[:4]
    expected = written(network.scan(seeds, device="cpu"))
    with pytest.warns(UserWarning, match="^out of GPU memory; going on with the CPU$") as caught:
        assert written(network.scan(seeds, gpu_memory=1000)) == expected
    assert [one.filename for one in caught] == [__file__]
    with pytest.raises(RuntimeError, match="out of GPU memory; free some, raise gpu_memory"):
        network.scan(seeds, gpu_memory=1000, device="cuda")


def test_the_next_call_tries_the_gpu_again(edges):
    script = f"""
import stratawalk
network = stratawalk.read({str(edges)!r})
for _ in range(2):
    print(network.scan(network.nodes[:4]).device)
"""
    ran = subprocess.run(
        [sys.executable, "-c", script], env={**os.environ, "EMU_FAIL": "3"}, capture_output=True, text=True
    )
    assert [line.split()[0] for line in ran.stdout.splitlines()] == ["cpu", "cuda"], ran.stderr


def test_a_forked_child_goes_on_with_the_cpu(network):
    expected, said = scan_with_warnings(network)
    assert said == []
    with multiprocessing.get_context("fork").Pool(1) as pool:
        found, said = pool.apply_async(scan_with_warnings, [network]).get(60)
    assert found.equals(expected)
    assert said == ["this process is a fork of one that had used the GPU; going on with the CPU"]
