// What programs may rely on, as one fact a line.
import * as z from "zod";
import { leafCommands } from "../../scripts/docs/commands.ts";
import type { Schema } from "../../scripts/docs/schema.ts";
import { ConfigFile } from "../../shared/config/schema.ts";
import { events, requests } from "../../shared/protocol/index.ts";
import { COMMAND_GROUPS } from "../../tui/commands/table.ts";
import { McpAgent } from "../support/mcp.ts";
import { playStory, storyRepo } from "./story.ts";

export const RECORDED = new URL("interface.txt", import.meta.url);

function schemaFacts(schema: Schema, at: string, io: "input" | "output"): string[] {
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return choices.flatMap((choice) => schemaFacts(choice, at, io));
  if (schema.items) return schemaFacts(schema.items, `${at}[]`, io);
  const values = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (values) return values.map((value) => `${at} = ${value}`);
  if (!schema.properties) return [`${at}: ${schema.type}`];
  const required = schema.required ?? [];
  const fields = Object.entries(schema.properties).flatMap(([name, field]) => [
    ...schemaFacts(field, `${at}.${name}`, io),
    ...(io === "output" && required.includes(name) ? [`${at}.${name} is always given`] : []),
  ]);
  return [io === "input" ? `${at} needs {${required}}` : at, ...fields];
}

const declared = (type: z.ZodType, at: string, io: "input" | "output") =>
  schemaFacts(z.toJSONSchema(type, { io }) as Schema, at, io);

function valueFacts(value: unknown, at: string): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => valueFacts(item, `${at}[]`));
  if (typeof value !== "object" || value === null) return [`${at}: ${typeof value}`];
  return Object.entries(value).flatMap(([name, field]) => valueFacts(field, `${at}.${name}`));
}

function commandFacts(): string[] {
  return leafCommands().flatMap(([words, command]) => [
    `${words} needs ${command.registeredArguments.filter((argument) => argument.required).length} operands`,
    ...command.aliases().map((alias) => `${words} is also ${alias}`),
    ...command.registeredArguments.flatMap((argument) => argument.argChoices?.map((word) => `${words} ${word}`) ?? []),
    ...command.options.flatMap(({ short, long, argChoices = [] }) =>
      [short, long, ...argChoices.map((word) => `${long} ${word}`)].filter(Boolean).map((flag) => `${words} ${flag}`),
    ),
  ]);
}

export async function interfaceFacts(): Promise<string[]> {
  const repo = storyRepo();
  await playStory(repo);
  const printed = [];
  for (const command of [
    "status",
    "file a.txt --patch",
    "comment list",
    "export",
    "plan list",
    "plan coverage",
    "server status",
  ]) {
    printed.push(...valueFacts(await repo.json(command.split(" ")), `json of ${command} `));
  }
  const { tools } = await (await McpAgent.start(repo)).sdk.listTools();
  const facts = [
    ...commandFacts(),
    ...printed,
    ...tools.flatMap((tool) => schemaFacts(tool.inputSchema, `tool ${tool.name}`, "input")),
    ...declared(ConfigFile, "config", "input"),
    ...COMMAND_GROUPS.flatMap((group) => group.commands.map((command) => `config.keys.${command.name}`)),
    ...Object.entries(requests).flatMap(([name, { params, result }]) => [
      ...declared(params, `${name} params`, "input"),
      ...declared(result, `${name} result`, "output"),
    ]),
    ...Object.entries(events).flatMap(([name, { params }]) => declared(params, `${name} event`, "output")),
  ];
  return [...new Set(facts)].sort();
}
