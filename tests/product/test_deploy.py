"""The settings inside the Compose file and the Kubernetes manifests, with the secrets of make-secrets."""

import re
import subprocess

import yaml

from integration_case import ROOT, IntegrationCase, holdfast

DEPLOY = ROOT / "deploy"


class DeployTest(IntegrationCase):
    def make_secrets(self, hosts):
        subprocess.run([DEPLOY / "make-secrets", self.folder / "secrets", *hosts], check=True,
                       stdout=subprocess.DEVNULL)

    def assert_accepted(self, variables, files):
        """`files` has this machine's file for each path in the container."""
        settings = {name.removeprefix("HOLDFAST_"): files.get(value, value)
                    for name, value in variables.items()}
        run = holdfast("check-config", "--settings-only", CONFIG=DEPLOY / "image/holdfast.toml", **settings)
        self.assertEqual(run.returncode, 0, run.stderr)
        self.assertNotIn("is no setting", run.stderr)
        self.assertRegex(run.stdout, r"(?s)ledger: PostgreSQL.*cluster: 0.0.0.0:7481.*keys: 1,")

    def test_each_node_of_the_compose_file(self):
        compose = yaml.safe_load((DEPLOY / "compose.yaml").read_text())
        self.make_secrets("abc")
        sources = {name: self.folder / secret["file"] for name, secret in compose["secrets"].items()}
        self.assertEqual([file for file in sources.values() if not file.stat().st_mode & 0o004], [])
        for name in "abc":
            service = compose["services"][name]
            self.assertEqual(service["environment"]["HOLDFAST_PEERS_ADVERTISE"], f"{name}:7481")
            self.assert_accepted(service["environment"],
                                 {f"/run/secrets/{each}": sources[each] for each in service["secrets"]})

    def test_each_pod_of_the_stateful_set(self):
        *_, nodes = yaml.safe_load_all((DEPLOY / "kubernetes.yaml").read_text())
        container, = nodes["spec"]["template"]["spec"]["containers"]
        self.assertEqual(container["image"].split(":")[-1], holdfast("--version").stdout.split()[-1])
        pods = [f"{nodes['metadata']['name']}-{number}" for number in range(nodes["spec"]["replicas"])]
        self.make_secrets(f"{pod}.{nodes['spec']['serviceName']}" for pod in pods)
        mount, = (each["mountPath"] for each in container["volumeMounts"] if each["name"] == "secrets")
        files = {f"{mount}/{file.name}": file for file in (self.folder / "secrets").iterdir()}
        for pod in pods:
            variables = {}
            for each in container["env"]:
                # Kubernetes expands only the variables that come earlier.
                variables[each["name"]] = re.sub(r"\$\((\w+)\)", lambda found: variables[found[1]],
                                                 each.get("value", pod))
            self.assert_accepted(variables, files)
