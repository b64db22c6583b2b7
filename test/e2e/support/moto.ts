import { spawn } from "node:child_process";
import { once } from "node:events";
import { devNull } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { freePorts, TOOLS } from "./tools.js";

/** Starts an emulator of AWS on loopback, and gives an environment that lets the provider reach nothing else. */
export async function startMoto() {
  const [port, closedPort] = await freePorts(2);
  const url = `http://127.0.0.1:${port}`;
  const env = {
    AWS_ENDPOINT_URL: url,
    AWS_EC2_METADATA_DISABLED: "true",
    AWS_ACCESS_KEY_ID: "test",
    AWS_SECRET_ACCESS_KEY: "test",
    AWS_REGION: "us-east-1",
    AWS_PROFILE: undefined,
    AWS_SESSION_TOKEN: undefined,
    AWS_CONFIG_FILE: devNull,
    AWS_SHARED_CREDENTIALS_FILE: devNull,
    HTTPS_PROXY: `http://127.0.0.1:${closedPort}`,
    NO_PROXY: "127.0.0.1",
  };
  const server = spawn(join(TOOLS, "bin/moto_server"), ["-H", "127.0.0.1", "-p", `${port}`], {
    stdio: "ignore",
    env: { ...process.env, ...env, AWS_ENDPOINT_URL: undefined },
  });
  const exit = once(server, "exit");
  const stop = () => server.kill("SIGKILL") && exit;
  for (let attempt = 0; !(await fetch(`${url}/moto-api/`).catch(() => null)); attempt++) {
    if (attempt === 120) {
      await stop();
      throw new Error("moto did not start.");
    }
    await setTimeout(500);
  }
  /** A call to a service's query API. moto takes the service from the signature, and does not check the rest. */
  const call = async (service: string, parameters: Record<string, string>) => {
    const response = await fetch(url, {
      method: "POST",
      headers: {
        authorization: `AWS4-HMAC-SHA256 Credential=test/20260101/us-east-1/${service}/aws4_request, SignedHeaders=host, Signature=0`,
      },
      body: new URLSearchParams(parameters),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(text);
    return text;
  };
  return { env, stop, call };
}
