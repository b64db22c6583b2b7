import { execFile } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { resolve } from "node:path";

export const TOOLS = resolve(process.env.TFCHURN_E2E_TOOLS ?? ".e2e-tools");

export interface Result {
  code: number;
  stdout: string;
  stderr: string;
}

export function run(program: string, parameters: string[], { cwd = ".", env = {}, input = "" } = {}): Promise<Result> {
  const fullEnv = { ...process.env, FORCE_COLOR: undefined, PATH: `${TOOLS}/bin:${process.env.PATH}`, ...env };
  return new Promise((done) => {
    const child = execFile(program, parameters, { cwd, env: fullEnv, maxBuffer: 2 ** 28 }, (error, stdout, stderr) =>
      done({ code: error ? Number(error.code ?? -1) : 0, stdout, stderr }),
    );
    child.stdin.on("error", () => {}).end(input);
  });
}

export async function succeed(running: Promise<Result>): Promise<string> {
  const { code, stdout, stderr } = await running;
  if (code !== 0) throw new Error(`Exit ${code}\n${stdout}\n${stderr}`);
  return stdout;
}

export async function freePorts(amount: number): Promise<number[]> {
  const servers = Array.from({ length: amount }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}
