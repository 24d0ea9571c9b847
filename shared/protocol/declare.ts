import type * as z from "zod";

/** A method that a client calls. Validation, client types and the protocol reference all come from it. */
export interface RequestDeclaration {
  summary: string;
  params: z.ZodType;
  result: z.ZodType;
  /** An agent's connection is refused. */
  userOnly?: true;
}

/** A message that the server pushes. */
export interface EventDeclaration {
  summary: string;
  params: z.ZodType;
}

export type Requests = Record<string, RequestDeclaration>;
export type Events = Record<string, EventDeclaration>;
