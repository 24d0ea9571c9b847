// beautiful-mermaid's own drawing of these graphs searches an unbounded grid for each edge, which may never end, and
// cannot wrap labels to a width. This one takes a time that follows the size of the graph.
import { Canvas, type Ink, type Picture, type Point } from "./canvas.ts";
import type { Graph, Shape } from "./graph.ts";
import { buildLayers, type Link, middleOf, packedSize, type Slot, spread } from "./layers.ts";

const MOST_NODES = 60;
const MOST_SLOTS = 600;
const LABEL_WIDTHS = [36, 24, 18, 14, 10];
const CORNERS: Record<Shape, string> = { box: "┌┐└┘", round: "╭╮╰╯", choice: "◇◇◇◇" };

interface Spacing {
  sideways: boolean;
  labelWidth: number;
  gap: number;
}

type Caption = { text: string; ink: Ink }[];

/** The links that share one place on a box's border, and so may share a line. */
interface Bundle {
  links: Link[];
  tops: number[];
  bottoms: number[];
  track?: number;
}

const widthOf = (caption: Caption): number => Math.max(0, ...caption.map((line) => Bun.stringWidth(line.text)));

function wrapped(text: string, width: number, ink: Ink): Caption {
  return text
    ? Bun.wrapAnsi(text, width)
        .split("\n")
        .map((line) => ({ text: line, ink }))
    : [];
}

class Drawing {
  private readonly canvas = new Canvas();
  private readonly captions = new Map<Slot, Caption>();

  constructor(
    private readonly graph: Graph,
    private readonly layers: Slot[][],
    private readonly spacing: Spacing,
  ) {}

  draw(width: number): Picture | undefined {
    const { sideways, gap } = this.spacing;
    for (const slot of this.layers.flat()) this.measure(slot);
    const packed = Math.max(...this.layers.map((layer) => packedSize(layer, gap)));
    if (!sideways && packed > width) return undefined;
    spread(this.layers, gap, sideways ? 2 * packed : width, (slot, other) => {
      const link = [...slot.before, ...slot.after].find(({ upper, lower }) => upper === other || lower === other);
      return link ? slot.start + this.port(link, other) - this.port(link, slot) : slot.start;
    });
    let along = 0;
    for (const layer of this.layers) {
      const depth = Math.max(0, ...layer.map((slot) => this.depthOf(slot)));
      for (const slot of layer) this.drawSlot(slot, along, depth);
      along = this.connect(layer, along + depth);
    }
    const picture = this.canvas.finish();
    return picture?.every((row) => row.length <= width) ? picture : undefined;
  }

  private at(along: number, across: number): Point {
    return this.spacing.sideways ? [along, across] : [across, along];
  }

  private measure(slot: Slot): void {
    const { sideways, labelWidth } = this.spacing;
    const loops = this.graph.edges.filter((edge) => edge.from === slot.node && edge.to === slot.node);
    const caption = [
      ...wrapped(slot.node?.group ?? "", labelWidth, "line"),
      ...wrapped(slot.label, labelWidth, slot.node ? "text" : "label"),
      ...loops.flatMap((loop) => wrapped(`↻ ${loop.label}`, labelWidth, "label")),
    ];
    this.captions.set(slot, caption);
    const inner = sideways ? caption.length : widthOf(caption);
    const twoPorts = this.hasTwoPorts(slot, "before") || this.hasTwoPorts(slot, "after");
    slot.size = slot.node ? Math.max(inner, twoPorts ? 3 : 1) + (sideways ? 2 : 4) : Math.max(inner, 1);
  }

  private depthOf(slot: Slot): number {
    const caption = this.captions.get(slot) ?? [];
    if (!this.spacing.sideways) return caption.length + (slot.node ? 2 : 0);
    return widthOf(caption) + (slot.node ? 4 : caption.length > 0 ? 2 : 0);
  }

  private hasTwoPorts(slot: Slot, side: "before" | "after"): boolean {
    return new Set(slot[side].map((link) => pointsAt(link, slot))).size === 2;
  }

  /** Arrows into a box and lines out of it get a place each, or an arrow head would stand for both. */
  private port(link: Link, slot: Slot): number {
    const side = link.lower === slot ? "before" : "after";
    if (!this.hasTwoPorts(slot, side)) return middleOf(slot);
    const others = slot[side].map((one) => ({ one, far: one.lower === slot ? one.upper : one.lower }));
    const order = this.layers.flat();
    const [first] = others.sort((a, b) => order.indexOf(a.far) - order.indexOf(b.far));
    const reach = this.spacing.sideways ? 1 : 2;
    return middleOf(slot) + (first && pointsAt(first.one, slot) === pointsAt(link, slot) ? -reach : reach);
  }

  private drawSlot(slot: Slot, along: number, depth: number): void {
    const { sideways } = this.spacing;
    const caption = this.captions.get(slot) ?? [];
    const [x, y] = this.at(along, slot.start);
    const [width, height] = this.at(depth, slot.size);
    if (slot.node) this.drawBox(slot.node.shape, [x, y], width, height);
    for (let step = 0; slot.edge && step < depth; step++) {
      this.canvas.straight(this.at(along + step, middleOf(slot)), slot.edge.stroke, sideways);
    }
    for (const [index, { text, ink }] of caption.entries()) {
      const padded = sideways && slot.edge ? ` ${text} ` : text;
      const left = x + (width >> 1) - (Bun.stringWidth(padded) >> 1);
      this.canvas.write([left, y + ((height - caption.length) >> 1) + index], padded, ink);
    }
    for (const link of slot.node ? [...slot.before, ...slot.after] : []) {
      if (pointsAt(link, slot)) continue;
      const leaves = link.upper === slot;
      const tee = (sideways ? "┤├" : "┴┬").charAt(Number(leaves));
      this.canvas.write(this.at(leaves ? along + depth - 1 : along, this.port(link, slot)), tee, "border");
    }
  }

  private drawBox(shape: Shape, [x, y]: Point, width: number, height: number): void {
    const [topLeft = "", topRight = "", bottomLeft = "", bottomRight = ""] = CORNERS[shape];
    for (let row = 0; row < height; row++) {
      const [left, fill, right] =
        row === 0 ? [topLeft, "─", topRight] : row === height - 1 ? [bottomLeft, "─", bottomRight] : ["│", " ", "│"];
      for (const [column, glyph] of [...`${left}${fill.repeat(width - 2)}${right}`].entries()) {
        this.canvas.write([x + column, y + row], glyph, "border");
      }
    }
  }

  /** Draws the links that leave a layer, and returns where the next layer starts. */
  private connect(layer: Slot[], along: number): number {
    const links = layer.flatMap((slot) => slot.after);
    if (links.length === 0) return along;
    const bundles = this.bundle(links);
    const tracks = assignTracks(bundles);
    const step = this.spacing.sideways ? 2 : 1;
    const fromBoxes = links.some((link) => link.upper.node);
    const lead = links.some((link) => link.arrowAtUpper) ? step : step - 1;
    const trail = links.some((link) => link.arrowAtLower) ? 1 : 0;
    const end = along + Math.max(lead + tracks * step + trail, fromBoxes ? 1 : 0);
    for (const bundle of bundles) {
      const turn = along + lead + (bundle.track ?? 0) * step;
      for (const link of bundle.links) {
        const [top, bottom] = [this.port(link, link.upper), this.port(link, link.lower)];
        const bends = top === bottom ? [] : [this.at(turn, top), this.at(turn, bottom)];
        const path = [this.at(along - 1, top), ...bends, this.at(end, bottom)];
        this.canvas.path(bundle, link.edge.stroke, path);
        const [back = "", onward = ""] = this.spacing.sideways ? "◀▶" : "▲▼";
        if (link.arrowAtUpper) this.canvas.write(this.at(along, top), back, "arrow");
        if (link.arrowAtLower) this.canvas.write(this.at(end - 1, bottom), onward, "arrow");
      }
    }
    return end;
  }

  private bundle(links: Link[]): Bundle[] {
    const byPort = Map.groupBy(links, (link) => {
      const box = link.lower.node ? link.lower : link.upper;
      return `${box === link.lower} ${this.port(link, box)}`;
    });
    return [...byPort.values()].map((shared) => ({
      links: shared,
      tops: shared.map((link) => this.port(link, link.upper)),
      bottoms: shared.map((link) => this.port(link, link.lower)),
    }));
  }
}

function pointsAt(link: Link, slot: Slot): boolean {
  return link.upper === slot ? link.arrowAtUpper : link.arrowAtLower;
}

/** Gives each bundle that bends a track to run across on, and returns how many tracks there are. */
function assignTracks(bundles: Bundle[]): number {
  const ends = (bundle: Bundle): number[] => [...bundle.tops, ...bundle.bottoms];
  const overlap = (a: Bundle, b: Bundle): boolean =>
    Math.min(...ends(a)) <= Math.max(...ends(b)) + 1 && Math.min(...ends(b)) <= Math.max(...ends(a)) + 1;
  const waiting = bundles.filter((bundle) => new Set(ends(bundle)).size > 1);
  const placed: Bundle[] = [];
  while (waiting.length > 0) {
    // A bundle must turn off its column before another turns onto it.
    const isFree = (one: Bundle): boolean =>
      !waiting.some((other) => other !== one && other.tops.some((top) => one.bottoms.includes(top)));
    for (const next of waiting.splice(Math.max(0, waiting.findIndex(isFree)), 1)) {
      next.track = Math.max(-1, ...placed.filter((other) => overlap(other, next)).map((other) => other.track ?? 0)) + 1;
      placed.push(next);
    }
  }
  return Math.max(-1, ...placed.map((bundle) => bundle.track ?? 0)) + 1;
}

/** Tries ever tighter spacing, and turns a sideways graph upright, before it gives up. */
export function drawGraph(graph: Graph, width: number): Picture | undefined {
  if (graph.nodes.length > MOST_NODES) return undefined;
  const sideways = graph.direction === "LR" || graph.direction === "RL";
  const layers = buildLayers(graph);
  if (layers.flat().length > MOST_SLOTS) return undefined;
  const spacings: Spacing[] = [
    ...(sideways ? LABEL_WIDTHS.slice(0, -1).map((labelWidth) => ({ sideways, labelWidth, gap: 1 })) : []),
    ...LABEL_WIDTHS.flatMap((labelWidth) => [3, 2].map((gap) => ({ sideways: false, labelWidth, gap }))),
    { sideways: false, labelWidth: 8, gap: 1 },
  ];
  for (const spacing of spacings) {
    const picture = new Drawing(graph, layers, spacing).draw(width);
    if (picture) return picture;
  }
  return undefined;
}
