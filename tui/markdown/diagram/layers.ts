// A layered layout. Boxes sit on the even layers; an edge has a slot of its own on every layer that it passes, and its
// label in one of them, so that nothing is ever drawn over anything else. "Along" is the direction of the flow.
import type { Graph, GraphEdge, GraphNode } from "./graph.ts";

export interface Slot {
  /** A box, or else the edge that passes here. */
  node?: GraphNode;
  edge?: GraphEdge;
  label: string;
  before: Link[];
  after: Link[];
  /** Its first cell across the flow, and its extent that way. */
  start: number;
  size: number;
}

/** The part of an edge between two neighbouring layers. */
export interface Link {
  edge: GraphEdge;
  upper: Slot;
  lower: Slot;
  arrowAtUpper: boolean;
  arrowAtLower: boolean;
}

const SWEEPS = 4;

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
export const middleOf = (slot: Slot): number => slot.start + (slot.size >> 1);

/** Longest-path ranks, with the edges that close a cycle left out. */
function rankNodes({ nodes, edges }: Graph): Map<GraphNode, number> {
  const finished: GraphNode[] = [];
  const seen = new Set<GraphNode>();
  const visit = (node: GraphNode): void => {
    if (seen.has(node)) return;
    seen.add(node);
    for (const edge of edges) if (edge.from === node) visit(edge.to);
    finished.unshift(node);
  };
  nodes.forEach(visit);
  const forward = edges.filter((edge) => finished.indexOf(edge.from) < finished.indexOf(edge.to));
  const ranks = new Map<GraphNode, number>();
  const rankOf = (node: GraphNode): number => ranks.get(node) ?? 0;
  for (const node of finished) {
    ranks.set(node, Math.max(0, ...forward.filter((edge) => edge.to === node).map((edge) => rankOf(edge.from) + 1)));
  }
  for (const node of nodes.filter((one) => rankOf(one) === 0)) {
    const next = forward.filter((edge) => edge.from === node).map((edge) => rankOf(edge.to));
    if (next.length > 0) ranks.set(node, Math.min(...next) - 1);
  }
  return ranks;
}

/** Edges from a node to itself are left to the caller. */
export function buildLayers(graph: Graph): Slot[][] {
  const ranks = rankNodes(graph);
  const last = Math.max(...ranks.values());
  const backwards = graph.direction === "BT" || graph.direction === "RL";
  const depthOf = (node: GraphNode): number => 2 * (backwards ? last - (ranks.get(node) ?? 0) : (ranks.get(node) ?? 0));
  const layers: Slot[][] = Array.from({ length: 2 * last + 1 }, () => []);
  const add = (depth: number, content: Pick<Slot, "node" | "edge" | "label">): Slot => {
    const slot = { ...content, before: [], after: [], start: 0, size: 1 };
    layers[depth]?.push(slot);
    return slot;
  };
  const boxes = new Map(graph.nodes.map((node) => [node, add(depthOf(node), { node, label: node.label })]));
  for (const edge of graph.edges.filter(({ from, to }) => from !== to)) {
    const down = depthOf(edge.from) < depthOf(edge.to);
    const [top, bottom] = down ? [edge.from, edge.to] : [edge.to, edge.from];
    const labelDepth = depthOf(edge.from) + (down ? 1 : -1);
    let upper = boxes.get(top);
    for (let depth = depthOf(top) + 1; depth <= depthOf(bottom); depth++) {
      const label = depth === labelDepth ? edge.label : "";
      const lower = depth === depthOf(bottom) ? boxes.get(bottom) : add(depth, { edge, label });
      if (!upper || !lower) break;
      const arrowAtUpper = upper.node !== undefined && (down ? edge.arrowAtFrom : edge.arrowAtTo);
      const arrowAtLower = lower.node !== undefined && (down ? edge.arrowAtTo : edge.arrowAtFrom);
      const link = { edge, upper, lower, arrowAtUpper, arrowAtLower };
      upper.after.push(link);
      lower.before.push(link);
      upper = lower;
    }
  }
  untangle(layers);
  return layers;
}

/** Visits the layers down, up and down again, each with the way to find a slot's neighbours in the one just left. */
function sweep(layers: Slot[][], visit: (layer: Slot[], neighbours: (slot: Slot) => Slot[]) => void): void {
  const down = (): void => {
    for (const layer of layers) visit(layer, (slot) => slot.before.map((link) => link.upper));
  };
  down();
  for (let round = 0; round < SWEEPS; round++) {
    for (const layer of layers.toReversed()) visit(layer, (slot) => slot.after.map((link) => link.lower));
    down();
  }
}

/** Orders each layer by where its neighbours are, which removes most crossings. */
function untangle(layers: Slot[][]): void {
  for (const layer of layers) for (const [index, slot] of layer.entries()) slot.start = index;
  sweep(layers, (layer, neighbours) => {
    for (const slot of layer) {
      if (neighbours(slot).length > 0) slot.start = mean(neighbours(slot).map((other) => other.start));
    }
    layer.sort((a, b) => a.start - b.start);
    for (const [index, slot] of layer.entries()) slot.start = index;
  });
}

export function packedSize(layer: Slot[], gap: number): number {
  return layer.reduce((sum, slot) => sum + slot.size + gap, -gap);
}

/** Gives sized slots their `start`: each as near its neighbours as its layer's order and the room allow. */
export function spread(layers: Slot[][], gap: number, room: number, wish: (slot: Slot, other: Slot) => number): void {
  for (const layer of layers) for (const slot of layer) slot.start = (room - slot.size) >> 1;
  const settle = (layer: Slot[], neighbours: (slot: Slot) => Slot[]): void => {
    // Slots whose wishes collide are pooled, and move together by the mean of what they wish.
    const pools: number[][] = [];
    let offset = 0;
    for (const slot of layer) {
      const wishes = neighbours(slot).map((other) => wish(slot, other));
      const pool = [(wishes.length > 0 ? median(wishes) : slot.start) - offset];
      slot.start = offset;
      offset += slot.size + gap;
      while (mean(pools.at(-1) ?? [Number.NEGATIVE_INFINITY]) > mean(pool)) pool.push(...(pools.pop() ?? []));
      pools.push(pool);
    }
    const slack = room - packedSize(layer, gap);
    const shifts = pools.flatMap((pool) => pool.map(() => Math.max(0, Math.min(slack, Math.round(mean(pool))))));
    for (const [index, slot] of layer.entries()) slot.start += shifts[index] ?? 0;
  };
  sweep(layers, settle);
  // An edge bends once, where it fans out or in, if it lines up with its quieter end.
  for (const layer of layers.filter((_, depth) => depth % 2 === 1)) {
    settle(layer, ({ before: [above], after: [below] }) => {
      if (!above || !below) return [];
      return [above.upper.after.length < below.lower.before.length ? above.upper : below.lower];
    });
  }
  const left = Math.min(...layers.flat().map((slot) => slot.start));
  for (const slot of layers.flat()) slot.start -= left;
}

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return mean(sorted.slice((sorted.length - 1) >> 1, (sorted.length >> 1) + 1));
}
