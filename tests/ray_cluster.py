"""Runs a Ray cluster of two nodes on loopback until standard input closes, and prints where it is."""

import json
import sys

if __name__ == "__main__":
    # Ray reads its settings on import, so the test run must not import it when it collects this file.
    from ray._private.node import Node
    from ray.cluster_utils import Cluster

    # Even with the dashboard and the usage statistics off, this process asks the cloud metadata addresses who hosts the
    # machine, and tells Ray's makers that statistics are off. No setting stops it, and nothing here needs it.
    Node.start_api_server = lambda *_, **__: None

    options = {"node_ip_address": "127.0.0.1", "num_cpus": 1, "num_gpus": 0, "resources": {"TPU": 0}}
    cluster = Cluster(enable_token_auth=False)
    cluster.add_node(**options, include_dashboard=False, no_monitor=True, include_log_monitor=False)
    second = cluster.add_node(**options)
    pids = [each.process.pid for group in second.all_processes.values() for each in group]
    print(json.dumps({"address": cluster.address, "second": second.node_id, "pids": pids}), flush=True)
    sys.stdin.read()
