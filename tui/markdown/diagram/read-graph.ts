// Mermaid's flowcharts and state diagrams. beautiful-mermaid's parser skips what it does not know and takes `A-->B` for
// one node, so its picture can differ from what the agent wrote. This one understands a statement or refuses the diagram.
import type { Direction, Graph, GraphEdge, GraphNode, Shape } from "./graph.ts";

const MOST_EDGES = 120;
/** An id is not drawn beside its label, so one that is long enough to say something is shown as source. */
const LONGEST_SILENT_ID = 24;

const HEADER = /^(?:(?:flowchart|graph)(?:\s+(TD|TB|BT|LR|RL))?|(stateDiagram(?:-v2)?))$/;
const STATEMENT = /(?:"[^"]*"|\[[^\]]*\]|\([^)]*\)|\{[^}]*\}|\|[^|]*\||[^;])+/g;
const DECORATION = /^(?:style|classDef|class|linkStyle|click|accTitle:?|accDescr:?)\s/;
const ID = /^[\p{L}\p{N}_]+(?:[-./][\p{L}\p{N}_]+)*/u;
const PLAIN_LINK = /^(<)?(-{2,}>|-{3,}|={2,}>|={3,}|-\.+->?)(?![ox]\s)(?:\s*\|([^|]*)\|)?/;
const WORDED_LINK = /^(<)?(?:--|==|-\.)(?![-=.>]|[ox]\s)(.+?)(-{2,}>|-{3,}|={2,}>|={3,}|\.+->?)/;
const BRACKETS: [open: string, close: string, shape: Shape][] = [
  ["(((", ")))", "round"],
  ["((", "))", "round"],
  ["([", "])", "round"],
  ["[(", ")]", "round"],
  ["[[", "]]", "box"],
  ["[/", "/]", "box"],
  ["[\\", "\\]", "box"],
  ["{{", "}}", "choice"],
  ["[", "]", "box"],
  ["(", ")", "round"],
  ["{", "}", "choice"],
  [">", "]", "box"],
];

function labelText(written: string): string {
  return written
    .trim()
    .replace(/^"(.*)"$/, "$1")
    .replace(/<br\s*\/?>/gi, "\n");
}

function directionOf(word: string | undefined): Direction {
  return word === "BT" || word === "LR" || word === "RL" ? word : "TD";
}

class Reader {
  readonly nodes = new Map<string, GraphNode>();
  readonly edges: GraphEdge[] = [];
  readonly undrawn = new Set<number>();
  readonly groups: string[] = [];
  direction: Direction = "TD";
  line = 0;
  private readonly groupTitles = new Map<string, string>();
  private readonly labelled = new Set<string>();
  private rest = "";

  flowchartStatement(statement: string): boolean {
    const [, id, title] = /^subgraph\s+(.+?)\s*(?:\[(.+)\])?$/.exec(statement) ?? [];
    if (id) {
      this.groups.push(labelText(title ?? id));
      this.groupTitles.set(id, labelText(title ?? id));
      if (title && id.length > LONGEST_SILENT_ID) this.undrawn.add(this.line);
      return true;
    }
    if (statement === "end") return this.groups.pop() !== undefined;
    this.rest = statement;
    let sources = this.nodeList();
    while (sources && this.rest) {
      const link = this.link();
      const targets = link && this.nodeList();
      if (!targets || this.edges.length + sources.length * targets.length > MOST_EDGES) return false;
      for (const from of sources) for (const to of targets) this.edges.push({ from, to, ...link });
      sources = targets;
    }
    return sources !== undefined;
  }

  stateStatement(statement: string): boolean {
    const [, from, to, label = ""] = /^(\S+?)\s*-->\s*([^\s:]+)\s*(?::(.*))?$/.exec(statement) ?? [];
    if (from && to) {
      const ends = { from: this.state(from, "●"), to: this.state(to, "◉") };
      const edge = { label: labelText(label), stroke: "solid", arrowAtFrom: false, arrowAtTo: true } as const;
      return this.edges.push({ ...ends, ...edge }) <= MOST_EDGES;
    }
    const named = /^state\s+"(?<text>[^"]+)"\s+as\s+(?<id>\S+)$/.exec(statement);
    const { id, text } = (named ?? /^(?<id>[^\s:]+)\s*:(?<text>.+)$/.exec(statement))?.groups ?? {};
    return id !== undefined && text !== undefined && this.describe(id, labelText(text), "round") !== undefined;
  }

  private state(id: string, terminal: string): GraphNode {
    return Object.assign(this.node(id === "[*]" ? terminal : id), { shape: "round" });
  }

  private node(id: string): GraphNode {
    const node = this.nodes.get(id) ?? { label: this.groupTitles.get(id) ?? id, shape: "box" };
    if (this.groups.length > 0) node.group ??= this.groups.join(" › ");
    this.nodes.set(id, node);
    return node;
  }

  private describe(id: string, label: string, shape: Shape): GraphNode | undefined {
    const node = this.node(id);
    if (this.labelled.has(id) && node.label !== label) return undefined;
    if (id.length > LONGEST_SILENT_ID) this.undrawn.add(this.line);
    this.labelled.add(id);
    return Object.assign(node, { label, shape });
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    const found = pattern.exec(this.rest);
    if (found) this.rest = this.rest.slice(found[0].length).trimStart();
    return found;
  }

  private nodeList(): GraphNode[] | undefined {
    const nodes: GraphNode[] = [];
    do {
      const id = this.take(ID)?.[0];
      const node = id && this.bracketed(id);
      if (!node) return undefined;
      if (this.take(/^:::\w+/)) this.undrawn.add(this.line);
      nodes.push(node);
    } while (this.take(/^&/));
    return nodes;
  }

  private bracketed(id: string): GraphNode | undefined {
    for (const [open, close, shape] of BRACKETS) {
      if (!this.rest.startsWith(open)) continue;
      const quoted = /^"[^"]*"/.exec(this.rest.slice(open.length))?.[0] ?? "";
      const end = this.rest.indexOf(close, open.length + quoted.length);
      if (end < 0) continue;
      const label = labelText(this.rest.slice(open.length, end));
      this.rest = this.rest.slice(end + close.length).trimStart();
      return this.describe(id, label, shape);
    }
    return this.node(id);
  }

  private link(): Omit<GraphEdge, "from" | "to"> | undefined {
    const plain = this.take(PLAIN_LINK);
    const worded = plain ? null : this.take(WORDED_LINK);
    const shaft = plain?.[2] ?? worded?.[3];
    if (!shaft) return undefined;
    return {
      label: labelText(plain?.[3] ?? worded?.[2] ?? ""),
      stroke: shaft.includes(".") ? "dotted" : shaft.includes("=") ? "thick" : "solid",
      arrowAtFrom: (plain ?? worded)?.[1] !== undefined,
      arrowAtTo: shaft.endsWith(">"),
    };
  }
}

/** Nothing for another kind of diagram, one with a statement that is not understood, or one too large to follow. */
export function readGraph(lines: string[]): Graph | undefined {
  const reader = new Reader();
  let kind: "flowchart" | "state" | undefined;
  for (const [index, line] of lines.entries()) {
    reader.line = index;
    if (line.trim().startsWith("%%")) {
      reader.undrawn.add(index);
      continue;
    }
    const statements = kind === "state" ? [line] : (line.match(STATEMENT) ?? []);
    for (const statement of statements.map((text) => text.trim()).filter(Boolean)) {
      const turn = /^direction\s+(TD|TB|BT|LR|RL)$/.exec(statement);
      if (!kind) {
        const header = HEADER.exec(statement);
        if (!header) return undefined;
        kind = header[2] ? "state" : "flowchart";
        reader.direction = directionOf(header[1]);
      } else if (turn) {
        if (reader.groups.length === 0) reader.direction = directionOf(turn[1]);
      } else if (DECORATION.test(statement)) reader.undrawn.add(index);
      else if (!(kind === "state" ? reader.stateStatement(statement) : reader.flowchartStatement(statement))) {
        return undefined;
      }
    }
  }
  if (reader.nodes.size === 0) return undefined;
  const { direction, edges } = reader;
  return { direction, edges, nodes: [...reader.nodes.values()], undrawn: [...reader.undrawn] };
}
