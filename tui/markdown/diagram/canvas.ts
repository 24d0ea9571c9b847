import type { Stroke } from "./graph.ts";

export type Ink = "text" | "label" | "line" | "border" | "arrow";
export type Picture = { text: string; ink: Ink }[][];
export type Point = [x: number, y: number];

const [UP, DOWN, LEFT, RIGHT] = [1, 2, 4, 8];
const [UPRIGHT, LEVEL] = [UP | DOWN, LEFT | RIGHT];
/** By the sum of the directions in which a line leaves the cell. */
const JOINTS = " │││─╯╮┤─╰╭├─┴┬┼";
const STRAIGHTS: Record<Stroke, string> = { solid: "│─", dotted: "┊┈", thick: "┃━" };

function towards([x, y]: Point, [toX, toY]: Point): number {
  return toX === x ? (toY < y ? UP : DOWN) : toX < x ? LEFT : RIGHT;
}

/** A grid of terminal cells that joins the lines drawn on it. */
export class Canvas {
  private readonly cells: { text: string; ink: Ink }[][] = [];
  /** For each cell, the directions in which each bundle of lines leaves it. */
  private readonly wires = new Map<string, { at: Point; stroke: Stroke; ways: Map<object, number> }>();

  write([x, y]: Point, text: string, ink: Ink): void {
    while (this.cells.length <= y) this.cells.push([]);
    const row = this.cells[y] ?? [];
    for (let covered = 0; covered < Bun.stringWidth(text); covered++) row[x + covered] = { text: "", ink };
    if (text) row[x] = { text, ink };
  }

  straight(at: Point, stroke: Stroke, level: boolean): void {
    this.write(at, STRAIGHTS[stroke].charAt(Number(level)), "line");
  }

  /** Draws the cells between a path's ends. Paths of one bundle join where they meet; those of two only cross. */
  path(bundle: object, stroke: Stroke, corners: Point[]): void {
    const steps = corners.slice(0, 1);
    for (const [x, y] of corners) {
      for (let [atX, atY] = steps.at(-1) ?? [x, y]; atX !== x || atY !== y; steps.push([atX, atY])) {
        atX += Math.sign(x - atX);
        atY += Math.sign(y - atY);
      }
    }
    for (const [index, at] of steps.entries()) {
      const [previous, next] = [steps[index - 1], steps[index + 1]];
      if (!previous || !next) continue;
      const wire = this.wires.get(at.join()) ?? { at, stroke, ways: new Map() };
      wire.ways.set(bundle, (wire.ways.get(bundle) ?? 0) | towards(at, previous) | towards(at, next));
      if (wire.stroke !== stroke) wire.stroke = "solid";
      this.wires.set(at.join(), wire);
    }
  }

  /** Text covers lines. Nothing if two bundles run together, which would show an edge that the diagram lacks. */
  finish(): Picture | undefined {
    for (const { at, stroke, ways } of this.wires.values()) {
      if (this.cells[at[1]]?.[at[0]]) continue;
      const [first = 0, second] = ways.values();
      const crossing = ways.size === 2 && (first === UPRIGHT || first === LEVEL) && second === UPRIGHT + LEVEL - first;
      if (second !== undefined && !crossing) return undefined;
      if (crossing) this.straight(at, "solid", false);
      else if (first === UPRIGHT || first === LEVEL) this.straight(at, stroke, first === LEVEL);
      else this.write(at, JOINTS.charAt(first), "line");
    }
    return this.cells.map((row) => Array.from(row, (cell) => cell ?? { text: " ", ink: "line" }));
  }
}
