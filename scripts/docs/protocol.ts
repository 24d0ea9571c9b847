import * as z from "zod";
import * as agent from "../../shared/protocol/agent.ts";
import * as common from "../../shared/protocol/common.ts";
import type { EventDeclaration, RequestDeclaration } from "../../shared/protocol/declare.ts";
import { events, requests } from "../../shared/protocol/index.ts";
import * as plan from "../../shared/protocol/plan.ts";
import * as pull from "../../shared/protocol/pull.ts";
import * as reading from "../../shared/protocol/reading.ts";
import * as review from "../../shared/protocol/review.ts";
import * as round from "../../shared/protocol/round.ts";
import * as server from "../../shared/protocol/server.ts";
import * as thread from "../../shared/protocol/thread.ts";
import * as turn from "../../shared/protocol/turn.ts";
import * as view from "../../shared/protocol/view.ts";
import { code, paragraphs, table } from "./markdown.ts";
import { fieldRows, type Schema, typeOf } from "./schema.ts";

const isRecord = (value: unknown): value is z.ZodType =>
  value !== common.Nothing && (value instanceof z.ZodObject || value instanceof z.ZodDiscriminatedUnion);

/** Every exported object schema is a named type, which other schemas link to instead of repeating. */
const NAMES = new Map<unknown, string>(
  Object.entries({
    ...server,
    ...common,
    ...review,
    ...reading,
    ...round,
    ...pull,
    ...turn,
    ...thread,
    ...view,
    ...plan,
    ...agent,
  })
    .filter(([, value]) => isRecord(value))
    .map(([name, value]) => [value, name]),
);

function described(type: z.ZodType, io: "input" | "output", expand?: unknown): Schema {
  return z.toJSONSchema(type, {
    io,
    override({ zodSchema, jsonSchema }) {
      const name = NAMES.get(zodSchema);
      if (!name || zodSchema === expand) return;
      for (const key of Object.keys(jsonSchema)) delete jsonSchema[key];
      jsonSchema.$ref = name;
    },
  }) as Schema;
}

function shape(label: string, schema: Schema): string | undefined {
  const rows = fieldRows(schema);
  const type = typeOf(schema);
  if (rows.length === 0) return type === "object" ? undefined : `${label}: ${type}.`;
  return table([type === "object" ? label : `${label} (${type})`, "Type", ""], rows);
}

function request([name, { summary, params, result, userOnly }]: [string, RequestDeclaration]): string {
  return paragraphs(
    `### ${code(name)}`,
    summary + (userOnly ? " **The person only.**" : ""),
    shape("Parameters", described(params, "input")),
    shape("Result", described(result, "output")),
  );
}

function event([name, { summary, params }]: [string, EventDeclaration]): string {
  return paragraphs(`### ${code(name)}`, summary, shape("Parameters", described(params, "output")));
}

function namedType([type, name]: [unknown, string]): string {
  const schema = described(type as z.ZodType, "input", type);
  return paragraphs(`### ${name}`, schema.description && `${schema.description}.`, shape("Field", schema));
}

export function protocolReference(): string {
  return paragraphs(
    "## Requests",
    ...Object.entries(requests).map(request),
    "## Notifications",
    ...Object.entries(events).map(event),
    "## Types",
    ...[...NAMES].sort(([, a], [, b]) => a.localeCompare(b)).map(namedType),
  );
}
