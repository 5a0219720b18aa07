"""Writes tests/data/transcripts/NAME.json from shares that the third-party pool has accepted.

Usage: PYTHONPATH=tests/e2e python3 tests/e2e/peers/pool/record.py NAME...
"""

import json
import re
import subprocess
import sys
import unittest
from fractions import Fraction

import test_real_pool
from harness import DATA, WARPMINER, wait_until

SHARES = 2
USER = "recorder.rig1"


def record(pool, name):
    def verdicts():
        return [share for share in pool.shares(USER) if share["algorithm"] == name]

    command = [WARPMINER, "-a", name, "-o", pool.url(name), "-u", USER, "-d", "cpu", "-t", "1", "-b", "0", "-P"]
    log = subprocess.check_output([*command, "--shares-limit", str(SHARES)], text=True)
    wait_until(lambda: len(verdicts()) == SHARES, "the pool's own record")
    lines = [json.loads(text) for text in re.findall(r"(?m)(\{.*\})$", log)]

    def calls(method):
        return [line["params"] for line in lines if line.get("method") == method]

    scale = int(pool.matches(rf'"started":"{name}","scale":(\d+)')[0][1])
    (difficulty,) = calls("mining.set_difficulty")[-1]
    shares = []
    for submit, verdict in zip(calls("mining.submit"), verdicts()):
        assert verdict["type"] == "valid", verdict
        share = {"difficulty": difficulty, "target": f"{(0xFFFF << 208) * scale // Fraction(difficulty):064x}"}
        share["notify"] = next(job for job in calls("mining.notify") if job[0] == submit[1])
        shares.append(share | {"submit": submit, "header": verdict["header"], "digest": verdict["digest"]})
    facts = {"algo": name, "scale": scale, "pool": "foundation-stratum 0.0.42", "miner": "warpminer"}
    facts["subscribe_result"] = next(line["result"] for line in lines if isinstance(line.get("result"), list))
    head = "".join(f" {json.dumps(key)}: {json.dumps(value)},\n" for key, value in facts.items())
    rows = ",\n".join(f"  {json.dumps(share)}" for share in shares)
    (DATA / "transcripts" / f"{name}.json").write_text(f'{{\n{head} "shares": [\n{rows}\n ]\n}}\n')


test_real_pool.HASHES_PER_SHARE = dict.fromkeys(sys.argv[1:], 2**32 / 1e6)  # for a difficulty of few digits
test_real_pool.setUpModule()
try:
    for algorithm in sys.argv[1:]:
        record(test_real_pool.pool, algorithm)
finally:
    unittest.case.doModuleCleanups()
