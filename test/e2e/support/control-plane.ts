// Starts etcd and kube-apiserver on loopback for the whole run.
import { spawn } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { freePorts, run, succeed, TOOLS } from "./tools.js";

const MAP = { type: "object", additionalProperties: { type: "string" } };
const GROUPS = { type: "object", additionalProperties: { type: "object", properties: { labels: MAP } } };
const ALERT_DEFINITION = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "alerts.example.com" },
  spec: {
    group: "example.com",
    scope: "Namespaced",
    names: { kind: "Alert", plural: "alerts" },
    versions: [
      {
        name: "v1",
        served: true,
        storage: true,
        schema: {
          openAPIV3Schema: {
            type: "object",
            properties: { spec: { type: "object", properties: { labels: MAP, groups: GROUPS } } },
          },
        },
      },
    ],
  },
};

/** Contexts: `admin`; `reader`, who may read only what a test allows; `down`, where nothing listens. */
function kubeconfig(apiPort: number, closedPort: number) {
  const cluster = (name: string, port: number) => ({
    name,
    cluster: { server: `https://127.0.0.1:${port}`, "insecure-skip-tls-verify": true },
  });
  return {
    apiVersion: "v1",
    kind: "Config",
    "current-context": "admin",
    clusters: [cluster("up", apiPort), cluster("down", closedPort)],
    users: ["admin", "reader"].map((name) => ({ name, user: { token: `${name}-token` } })),
    contexts: [
      { name: "admin", context: { cluster: "up", user: "admin" } },
      { name: "reader", context: { cluster: "up", user: "reader" } },
      { name: "down", context: { cluster: "down", user: "admin" } },
    ],
  };
}

export default async function setup({ provide }) {
  await succeed(run("scripts/install-e2e-tools.sh", []));
  const folder = mkdtempSync(join(tmpdir(), "tfchurn-cluster-"));
  const write = (name: string, text: string) => {
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  };
  const [clientPort, peerPort, apiPort, closedPort] = await freePorts(4);
  const [client, peer] = [clientPort, peerPort].map((port) => `http://127.0.0.1:${port}`);
  const key = write(
    "key.pem",
    `${generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ type: "pkcs1", format: "pem" })}`,
  );
  const config = write("kubeconfig", JSON.stringify(kubeconfig(apiPort, closedPort)));
  const env = {
    KUBECONFIG: config,
    KUBE_CONFIG_PATH: config,
    KUBECACHEDIR: join(folder, "kube-cache"),
    CHECKPOINT_DISABLE: "1",
    TF_CLI_CONFIG_FILE: write(
      "cli.tfrc",
      `provider_installation {\n  filesystem_mirror { path = "${TOOLS}/plugins" }\n}\n`,
    ),
  };

  const log = openSync(join(folder, "log"), "a");
  const start = (program: string, flags: Record<string, string | number>) =>
    spawn(
      join(TOOLS, "bin", program),
      Object.entries(flags).map(([name, value]) => `--${name}=${value}`),
      { cwd: folder, stdio: ["ignore", log, log] },
    );
  const servers = [
    start("etcd", {
      "data-dir": "etcd",
      "listen-client-urls": client,
      "advertise-client-urls": client,
      "listen-peer-urls": peer,
      "initial-advertise-peer-urls": peer,
      "initial-cluster": `default=${peer}`,
    }),
    start("kube-apiserver", {
      "etcd-servers": client,
      "cert-dir": "certificates",
      "bind-address": "127.0.0.1",
      "advertise-address": "127.0.0.1",
      "endpoint-reconciler-type": "none",
      "secure-port": apiPort,
      "authorization-mode": "RBAC",
      "token-auth-file": write("tokens.csv", 'admin-token,admin,1,"system:masters"\nreader-token,reader,2\n'),
      "service-account-key-file": key,
      "service-account-signing-key-file": key,
      "service-account-issuer": "https://localhost",
      "feature-gates": "MutatingAdmissionPolicy=true",
      "runtime-config": "admissionregistration.k8s.io/v1beta1=true",
      "service-cluster-ip-range": "10.0.0.0/16",
    }),
  ];
  const exits = servers.map((server) => once(server, "exit"));
  const stop = async () => {
    for (const server of servers) server.kill("SIGKILL");
    await Promise.all(exits);
    rmSync(folder, { recursive: true });
  };

  try {
    for (let attempt = 0; (await run("kubectl", ["get", "--raw", "/readyz"], { env })).code !== 0; attempt++) {
      if (attempt === 120)
        throw new Error(`The API server did not start:\n${readFileSync(join(folder, "log"), "utf8").slice(-3000)}`);
      await setTimeout(1000);
    }
    await succeed(run("kubectl", ["create", "-f", "-"], { env, input: JSON.stringify(ALERT_DEFINITION) }));
    await succeed(run("kubectl", ["wait", "--for=condition=Established", "crd/alerts.example.com"], { env }));
  } catch (error) {
    await stop();
    throw error;
  }
  provide("clusterEnv", env);
  return stop;
}
