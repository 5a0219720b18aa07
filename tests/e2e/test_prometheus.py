"""Prometheus itself reads the metrics, with the files of packaging/prometheus."""

import json
import re
import shutil
import subprocess
import urllib.parse

from harness import ROOT, Miner, free_port, skip_for_lack_of, wait_until
from monitored import BEARER, TOKEN, Monitored, fetch

TOOLS = {path.name: path for path in ROOT.glob("build/tools/prom*/usr/bin/*")}
EXAMPLES = ROOT / "packaging" / "prometheus"


class Prometheus(Monitored):
    def setUp(self):
        super().setUp()
        if not TOOLS:
            skip_for_lack_of("Prometheus in build/tools")

    def promtool(self, *args, stdin=""):
        result = subprocess.run([TOOLS["promtool"], *args], input=stdin, capture_output=True, text=True, check=False)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)

    def test_each_alert_fires_when_it_should(self):
        self.promtool("check", "rules", "--lint-fatal", EXAMPLES / "alerts.yml")
        self.promtool("test", "rules", ROOT / "tests" / "api" / "alerts_test.yml")

    def test_it_scrapes_a_running_miner(self):
        self.serve("--http-token", TOKEN, "--pool-name", 'a "quoted\\" name', celsius=64)
        self.first_pool.wait_for_shares()
        wait_until(lambda: self.status()["devices"][1]["celsius"], "a temperature")
        metrics = fetch(self.port, "/metrics", Authorization=BEARER).text
        self.promtool("check", "metrics", stdin=metrics)
        served = set(re.findall(r"(?m)^warpminer_\w+", metrics))
        self.assertLessEqual(set(re.findall(r"warpminer_\w+", (EXAMPLES / "alerts.yml").read_text())), served)

        config = self.folder / "prometheus.yml"
        example = (EXAMPLES / config.name).read_text().replace("15s", "1s")
        config.write_text(re.sub(r"(?s)targets:.*", f"targets: ['127.0.0.1:{self.port}']\n", example))
        shutil.copy(EXAMPLES / "alerts.yml", self.folder)
        (self.folder / "token").write_text(TOKEN + "\n")
        port = free_port()
        flags = [f"--config.file={config}", f"--storage.tsdb.path={self.folder}/data"]
        server = self.own(Miner(*flags, f"--web.listen-address=127.0.0.1:{port}", program=TOOLS["prometheus"]))
        server.expect("Server is ready")

        def query(expression):
            reply = fetch(port, "/api/v1/query?query=" + urllib.parse.quote(expression))
            return json.loads(reply.text)["data"]["result"]

        shares = wait_until(lambda: query('warpminer_pool_shares_total{outcome="accepted"} > 0'), "a scrape")
        self.assertEqual(shares[0]["metric"]["name"], 'a "quoted\\" name')
        self.assertEqual(query('warpminer_device_temperature_celsius{device="GPU #1"}')[0]["value"][1], "64")

        dashboard = json.loads((EXAMPLES / "grafana.json").read_text())
        variables = {"$rig": ".*", "$price": "0.1", "$__range": "1h", "$__rate_interval": "1m"}
        for target in (target for panel in dashboard["panels"] for target in panel["targets"]):
            expression = re.sub(r"\$\w+", lambda name: variables[name[0]], target["expr"])
            wait_until(lambda expression=expression: query(expression), f"a result of {expression}")
