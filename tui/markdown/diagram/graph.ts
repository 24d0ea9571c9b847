export type Direction = "TD" | "BT" | "LR" | "RL";
export type Shape = "box" | "round" | "choice";
export type Stroke = "solid" | "dotted" | "thick";

export interface GraphNode {
  label: string;
  shape: Shape;
  /** The title of the subgraph that holds it. */
  group?: string;
}

export interface GraphEdge {
  from: GraphNode;
  to: GraphNode;
  label: string;
  stroke: Stroke;
  arrowAtFrom: boolean;
  arrowAtTo: boolean;
}

export interface Graph {
  direction: Direction;
  nodes: GraphNode[];
  edges: GraphEdge[];
  /** Indexes of the source lines that say more than a picture shows: comments, styles, click handlers. */
  undrawn: number[];
}
