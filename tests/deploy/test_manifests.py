"""What cannot run without a container engine, against its own validator."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import jsonschema
import pytest
import yaml

OPERATOR = Path("/opt/dask-kubernetes")  # see .ci/system-packages


@pytest.fixture(scope="module")
def job(deploy):
    return yaml.safe_load((deploy / "kubernetes" / "job.yaml").read_text())


def closed(schema):
    """Kubernetes drops the fields that a schema does not name, where JSON Schema allows them."""
    if not isinstance(schema, dict):
        return schema
    schema = {key: closed(value) for key, value in schema.items()}
    if schema.get("format") == "int-or-string":
        schema["type"] = ["integer", "string"]
    return {"additionalProperties": False} | schema if "properties" in schema else schema


def test_the_job_fits_the_operators_schema(job):
    if not (definition := next(OPERATOR.glob("**/crds/daskjob.yaml"), None)):
        pytest.skip("the operator's schemas are not installed")
    crd = yaml.load(definition.read_text(), yaml.CSafeLoader)["spec"]
    (version,) = crd["versions"]
    assert job["apiVersion"] == f"{crd['group']}/{version['name']}"
    assert job["kind"] == crd["names"]["kind"]
    schema = closed(version["schema"]["openAPIV3Schema"]["properties"]["spec"])
    validator = jsonschema.Draft4Validator(schema)
    validator.validate(job["spec"])
    assert not validator.is_valid(json.loads(json.dumps(job["spec"]).replace("mountPath", "path")))


def test_the_scheduler_is_reachable_from_the_jobs_pods_alone(deploy, job):
    policy = yaml.safe_load((deploy / "kubernetes" / "network-policy.yaml").read_text())["spec"]
    pods = {"matchLabels": {"dask.org/cluster-name": job["metadata"]["name"]}}
    assert policy["podSelector"] == pods
    assert policy["ingress"] == [{"from": [{"podSelector": pods}]}]
    service = job["spec"]["cluster"]["spec"]["scheduler"]["service"]
    assert (service["type"], [each["port"] for each in service["ports"]]) == ("ClusterIP", [8786])


def test_compose_publishes_no_port_and_gives_all_the_same_paths(deploy, tmp_path):
    if not shutil.which("docker-compose"):
        pytest.skip("docker-compose is not on PATH")
    command = ["docker-compose", "-f", deploy / "compose.yaml", "--profile", "client", "config"]
    environment = {**os.environ, "WSD_USER": "1000:1000", "WSD_DATA": str(tmp_path)}
    resolved = subprocess.check_output([*command, "--format", "json"], env=environment)
    services = json.loads(resolved)["services"]
    assert set(services) == {"scheduler", "worker", "client"}
    for service in services.values():
        assert not {"ports", "network_mode"} & set(service)
        assert {v["target"]: v["source"] for v in service["volumes"]}["/data"] == str(tmp_path)


def test_the_image_copies_what_exists_and_is_let_into_the_build(deploy):
    lines = map(str.split, (deploy / "Dockerfile").read_text().splitlines())
    copied = {path for words in lines if words[:1] == ["COPY"] for path in words[1:-1]}
    rules = (deploy / "Dockerfile.dockerignore").read_text().splitlines()
    assert copied == {rule[1:] for rule in rules if rule.startswith("!")}
    assert all((deploy.parent / path).exists() for path in copied)
