import { expect, test } from "bun:test";
import { DiagramDrawer } from "./diagrams.ts";

const startWorker = () => new Worker(import.meta.resolve("./diagram-worker.ts"));
const drawer = new DiagramDrawer(startWorker);
const svg = async (source, options) => (await drawer.draw({ format: "svg", source, width: 800, ...options })).picture;
const labels = (picture) => Array.from(picture.svg.matchAll(/>([^<>]+)<\/(?:text|tspan)>/g), ([, text]) => text);
const edges = (picture) => Array.from(picture.svg.matchAll(/data-id="L_(.+?)_\d+"/g), ([, ends]) => ends);

test.each([
  ["graph LR\nA --> 网关", ["A", "网关"], ["A_网关"]],
  ["graph LR\nC --x D", ["C", "D"], ["C_D"]],
  ["graph TD;\nA --> B; B --> C", ["A", "B", "C"], ["A_B", "B_C"]],
  ["gantt\ndateFormat YYYY-MM-DD\nBuild :2030-01-01, 3d", ["Build"], []],
  ['pie\n"Hits": 3\n"Misses": 1', ["Hits", "Misses", "75%"], []],
  ["mindmap\n  Cache\n    Keys", ["Cache", "Keys"], []],
  ['gitGraph\ncommit id: "first"\nbranch work\ncommit', ["first", "work"], []],
])("%j has all of its nodes and edges", async (source, nodes, links) => {
  const picture = await svg(source);
  expect(labels(picture)).toEqual(expect.arrayContaining(nodes));
  expect(edges(picture)).toEqual(links);
});

test("a diagram follows the editor's theme, unless it has colours of its own", async () => {
  const [plain, styled] = ["graph LR\nA --> B", "graph LR\nA --> B\nstyle A fill:#ffcccc"];
  expect((await svg(plain, { dark: true })).svg).not.toBe((await svg(plain)).svg);
  expect(await svg(styled, { dark: true })).toEqual({ ...(await svg(styled)), page: "light" });
  expect((await svg(`%%{init: {"theme": "dark"}}%%\n${styled}`)).page).toBe("dark");
});

test.each([350, 800])("seven steps across turn downwards in a window of %d pixels", async (room) => {
  const { width, height } = await svg("graph LR\nA-->B-->C-->D-->E-->F-->G", { width: room });
  expect(width).toBeLessThanOrEqual(room);
  expect(height).toBeGreaterThan(width);
});

test("a drawing that takes too long is stopped, and the next gets a new worker", async () => {
  let started = 0;
  const hasty = new DiagramDrawer(() => ++started && startWorker(), 1);
  const links = Array.from({ length: 480 }, (_, at) => `n${at % 97} --> n${(at * at) % 89}`);
  const request = { format: "text", source: `graph LR\n${links.join("\n")}`, width: 80 };
  const answers = await Promise.all([hasty.draw(request), hasty.draw(request)]);
  expect(answers).toEqual(Array(2).fill({ reason: "Drawing it takes too long." }));
  expect(started).toBe(2);
});
