import { expect, test } from "bun:test";
import { once } from "node:events";
import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { Link } from "../../shared/client/link.ts";
import { dial } from "../../shared/client/socket.ts";
import { LIMITS } from "../../shared/limits.ts";
import { afterTest } from "../support/cleanup.ts";
import { numbered, Repo } from "../support/repo.ts";

const framed = (body: string) => `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`;
const request = (id: number, method: string, params: unknown) =>
  framed(JSON.stringify({ jsonrpc: "2.0", id, method, params }));
const HELLO = request(0, "initialize", {
  processId: null,
  rootUri: null,
  capabilities: {},
  initializationOptions: { lookover: { protocol: 1, role: "user" } },
});

/** A server with a well-behaved client, which must not notice what the others do. */
async function served() {
  const repo = new Repo({ "a.txt": "" }).write({ "a.txt": numbered(40_000) });
  const good = repo.client();
  const { pid } = await good.request("server/status", {});
  return {
    repo,
    good,
    async socket() {
      const socket = await dial(repo.places);
      afterTest(() => socket.destroy());
      return socket;
    },
    async expectUndisturbed() {
      expect((await good.request("review/snapshot", {})).stats.files).toBe(1);
      expect((await good.request("server/status", {})).pid).toBe(pid);
    },
  };
}

const closed = (socket) => new Promise((resolve) => socket.resume().once("close", resolve));

test("garbage costs a client its connection and nobody else anything", async () => {
  const server = await served();
  for (const garbage of [
    "GET / HTTP/1.1\r\n\r\n",
    "Content-Length: many\r\n\r\n",
    framed("{not json"),
    "\0\xff\r\n\r\n",
  ]) {
    const socket = await server.socket();
    socket.write(garbage);
    await closed(socket);
  }
  await server.expectUndisturbed();
});

test("JSON that is no request is passed over", async () => {
  const server = await served();
  const socket = await server.socket();
  socket.write(["null", "[]", "7", '{"id":1}', '{"method":5}', '{"method":"$/cancelRequest"}'].map(framed).join(""));
  socket.end();
  await closed(socket);
  await server.expectUndisturbed();
});

test("a message over the limit ends that connection alone", async () => {
  const server = await served();
  const socket = await server.socket();
  socket.write(request(1, "lookover/text/put", { text: "x".repeat(LIMITS.messageBytes + 2 ** 21) }));
  await closed(socket);
  await server.expectUndisturbed();
});

test("the client refuses a request over the limit before it is sent, and names the limit", async () => {
  const { good } = await served();
  await expect(good.request("text/put", { text: "x".repeat(LIMITS.messageBytes) })).rejects.toThrow("32 MiB");
});

test("a client that never reads is dropped, and holds nobody up", async () => {
  const server = await served();
  const socket = await server.socket();
  socket.write(HELLO);
  await once(socket, "data");
  socket.pause();
  for (let id = 1; !socket.destroyed; id++) {
    socket.write(request(id, "lookover/review/file", { path: "a.txt", live: true }));
    await server.good.request("review/snapshot", { live: true });
    expect(id).toBeLessThan(500);
  }
  await server.expectUndisturbed();
});

test("wrong parameters are refused with the field's name", async () => {
  const { good } = await served();
  await expect(good.request("thread/add", { place: { path: "a.txt", line: 0 }, body: "x" })).rejects.toThrow(
    "place.line",
  );
  await expect(good.request("review/file", { path: "../home/.gitconfig" })).rejects.toThrow("inside the worktree");
  await expect(good.request("no/such", {})).rejects.toThrow("has no method");
});

test("a connection must say who it is, and cannot change its role", async () => {
  const link = new Link(await (await served()).socket());
  await expect(link.request("thread/list", {})).rejects.toThrow("send `initialize` first");
  await link.initialize({ role: "agent" });
  await expect(link.initialize({ role: "user" })).rejects.toThrow("initialized already");
  await expect(link.request("plan/release", {})).rejects.toThrow("only the person");
});

test("socket and state are the user's alone", async () => {
  const { places } = (await served()).repo;
  for (const path of [dirname(places.socket), places.socket, places.stateDir, join(places.stateDir, "review.db")]) {
    expect({ path, others: statSync(path).mode & 0o077 }).toEqual({ path, others: 0 });
  }
});
