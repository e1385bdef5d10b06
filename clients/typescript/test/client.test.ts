// Runs against the real server. ENTAILS_COMMAND names the `entails` command; by default it is the checkout's.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { realpathSync } from "node:fs";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";

import { type Client, connect, type Verdict } from "../src/index.js";

const resolveInCheckout = (path: string) => fileURLToPath(new URL(`../../../../${path}`, import.meta.url));
const ANIMALS = realpathSync(resolveInCheckout("examples/corpus/animals.txt"));
const createFile = (name: string, text: string) => ({ name, data: Buffer.from(text) });

function startServer(port: string) {
  const command = process.env.ENTAILS_COMMAND ?? resolveInCheckout(".venv/bin/entails");
  return spawn(command, ["serve", "--port", port, "--workers", "1", "--log-level", "error", "--json"], {
    env: { ...process.env, ENTAILS_KB: "", ENTAILS_TOKEN: "a-token-for-writers", ENTAILS_READ_TOKEN: "a-token-for-readers" },
    stdio: ["ignore", "pipe", "inherit"],
  });
}

const server = startServer("0");
const exited = once(server, "exit");
let address: string;
let kb: Client;

before(async () => {
  for await (const line of createInterface(server.stdout)) {
    address = JSON.parse(line).grpc;
    break;
  }
  assert.ok(address, "the server did not start");
  kb = connect(address, { token: "a-token-for-writers" });
  await kb.load(ANIMALS);
});

after(async () => {
  kb?.close();
  server.kill();
  await exited;
});

test("an answer has a plain verdict and a cited proof", async () => {
  const answer = await kb.ask("A feline ate a rodent");
  const verdict: Verdict = answer.verdict;
  assert.equal(verdict, "true");
  assert.equal(answer.stopReason, "proved");
  assert.equal(answer.proofs[0].verdict, "true");
  const { text, source, line } = answer.proofs[0].premises[0];
  assert.deepEqual({ text, source, line }, { text: "The cat ate a mouse.", source: ANIMALS, line: 1 });
});

test("many claims are answered in order", async () => {
  const answers = await kb.askMany(["Some cats have whiskers", "Penguins fly", "Bees play chess"]);
  assert.deepEqual(answers.map((answer) => answer.verdict), ["true", "false", "unknown"]);
});

test("premises, sources and strictness reach the server", async () => {
  assert.equal((await kb.ask("Bees play chess", { premises: "Bees play chess." })).verdict, "true");
  const cited = await kb.ask("Bees play chess", { premises: createFile("games.txt", "Ants dig.\nBees play chess.\n") });
  assert.deepEqual([cited.proofs[0].premises[0].source, cited.proofs[0].premises[0].line], ["games.txt", 2]);
  assert.equal((await kb.ask("Sparrows fly", { sources: ANIMALS })).verdict, "true");
  assert.equal((await kb.ask("Sparrows fly", { sources: [] })).verdict, "unknown");
  assert.equal((await kb.ask("Sparrows fly", { strict: true })).verdict, "unknown");
});

test("a write is seen at once, and so is its removal", async () => {
  assert.equal((await kb.add("Bees do not make honey.", { source: "rumours" })).sentences, 1);
  const [conflict] = await kb.conflicts({ source: "rumours" });
  assert.deepEqual([conflict.first.text, conflict.second.text].sort(), ["Bees do not make honey.", "Bees make honey."]);
  assert.equal((await kb.remove("rumours")).sentences, 1);
  assert.equal((await kb.ask("Bees make honey")).verdict, "true");
  assert.deepEqual((await kb.sources()).map((source) => source.name), [ANIMALS]);
  assert.equal((await kb.stats()).sources, 1);
});

test("a load reports on every file, and takes one of several chunks", async () => {
  const padded = createFile("moles.txt", `${`${" ".repeat(999)}\n`.repeat(2500)}Moles dig tunnels.\n`);
  const report = await kb.load([ANIMALS, padded, createFile("broken.jsonl", '{"text": "Ants dig."}\n{oops\n')]);
  assert.deepEqual(report.unchanged, [ANIMALS]);
  assert.equal(report.sentences, 2);
  assert.deepEqual(report.skipped.filter((skip) => skip.error).map((skip) => skip.line), [2]);
  assert.equal((await kb.ask("Moles dig tunnels")).proofs[0].premises[0].line, 2501);
  await Promise.all(["moles.txt", "broken.jsonl"].map((name) => kb.remove(name)));
});

test("check, find and choose", async () => {
  const checked = await kb.check("Bees make honey. Penguins fly.");
  assert.deepEqual(checked.map((claim) => claim.answer.verdict), ["true", "false"]);
  assert.deepEqual((await kb.find("What do penguins eat?", { limit: 1 })).map((match) => match.text), ["fish"]);
  assert.equal((await kb.choose("What do bees make?", ["milk", "honey"])).index, 1);
});

test("check takes passages and a filter, and returns a summary", async () => {
  const premises = [
    { id: 7, text: "Rex barks.", title: "Dogs", metadata: { year: 2026 } },
    { id: "old", text: "Tom purrs.", metadata: { year: 2025 } },
  ];
  const result = await kb.check("Rex barks. Tom purrs. Why?", { premises, sources: [], where: { year: 2026 } });
  assert.deepEqual(result.map((claim) => claim.status), ["verified", "unsupported"]);
  assert.deepEqual([result.summary.supportedShare, result.nonClaims[0].reason], [0.5, "question"]);
  const { record, metadata, origin } = result[0].answer.proofs[0].premises[0];
  assert.deepEqual({ record, metadata, origin }, { record: "7", metadata: { year: 2026 }, origin: "passage" });
});

test("an invalid claim of a batch leaves the rest answered", async () => {
  const answers = await kb.askMany(["", "Birds fly"], { allowLearned: false });
  assert.deepEqual(answers.map(({ error, verdict }) => error || verdict), ["the claim is empty", "true"]);
});

test("a record is replaced by its id, and a source is deactivated", async () => {
  await kb.add("Rex barks.", { source: "pets", recordId: "rex", metadata: { year: 2026 } });
  assert.deepEqual((await kb.add("Rex sings.", { source: "pets", recordId: "rex" })).replacedRecords, ["rex"]);
  assert.deepEqual((await kb.deactivate("pets")).deactivated, ["pets"]);
  assert.equal((await kb.sources()).find((source) => source.name === "pets")?.status, "missing");
  await kb.remove("pets");
});

test("split and analyze", async () => {
  const [clause] = await kb.split("Owls hunt mice.");
  assert.deepEqual(clause.triple, { subject: "Owls", relation: "hunt", object: "mice" });
  const { words } = await kb.analyze("No cats bark");
  assert.equal(words[1].polarity, "down");
});

test("each failure has its kind", async () => {
  await assert.rejects(kb.ask(" "), { name: "EntailsError", kind: "InvalidInput" });
  await assert.rejects(kb.ask("cats ".repeat(1000)), { kind: "LimitExceeded" });
  await assert.rejects(kb.remove("nothing"), { kind: "NotFound" });
  await assert.rejects(kb.load(`${ANIMALS}.missing`), { kind: "NotFound" });
  await assert.rejects(kb.load(ANIMALS, { layout: "sideways" }), { kind: "InvalidInput" });
  await assert.rejects(kb.ask("Birds fly", { signal: AbortSignal.abort() }), { name: "AbortError" });
});

test("tokens are honoured", async (t) => {
  const [anonymous, reader] = [connect(address), connect(address, { token: "a-token-for-readers" })];
  t.after(() => [anonymous, reader].forEach((client) => client.close()));
  await assert.rejects(anonymous.stats(), { kind: "Unauthenticated" });
  assert.equal((await reader.ask("Birds fly")).verdict, "true");
  await assert.rejects(reader.add("Pigs fly."), { kind: "PermissionDenied" });
});

test("a server that has frozen, or gone, is reported", async (t) => {
  const shortTimeoutClient = connect(address, { token: "a-token-for-readers", timeoutMs: 50 });
  t.after(() => shortTimeoutClient.close());
  server.kill("SIGSTOP");
  await assert.rejects(shortTimeoutClient.stats(), { kind: "DeadlineExceeded" }).finally(() => server.kill("SIGCONT"));
  server.kill();
  await exited;
  const client = connect(address, { retries: 1 });
  t.after(() => client.close());
  await assert.rejects(client.stats(), { kind: "Unavailable" });
});

test("a call is retried until the server has restarted", async (t) => {
  const restartedServer = startServer(address.split(":")[1]);
  const client = connect(address, { token: "a-token-for-readers", retries: 1000, timeoutMs: 300_000 });
  t.after(() => restartedServer.kill());
  t.after(() => client.close());
  assert.equal((await client.stats()).sources, 0);
});
