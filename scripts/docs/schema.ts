import { code } from "./markdown.ts";

/** The part of JSON Schema that our zod declarations turn into. */
export interface Schema {
  $ref?: string;
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  default?: unknown;
  description?: string;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
}

/** A type in a few words. An object's own fields are listed by `fieldRows`. */
export function typeOf(schema: Schema): string {
  const choices = schema.anyOf ?? schema.oneOf;
  const values = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (schema.$ref) return `[${schema.$ref}](#${schema.$ref.toLowerCase()})`;
  if (choices) return [...new Set(choices.map(typeOf))].join(" or ");
  if (values) return values.map((value) => code(JSON.stringify(value))).join(", ");
  if (schema.items) return `array of ${typeOf(schema.items)}`;
  return [schema.type ?? "any"].flat().join(" or ");
}

/** One row for each field, and for the fields of unnamed objects inside it. */
export function fieldRows(schema: Schema, prefix = ""): string[][] {
  if (schema.items) return fieldRows(schema.items, `${prefix.replace(/\.$/, "")}[].`);
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return choices.flatMap((choice) => fieldRows(choice, prefix));
  return Object.entries(schema.properties ?? {}).flatMap(([name, field]) => {
    const optional = schema.required?.includes(name) ? "" : "?";
    const fallback = field.default === undefined ? [] : [`Default: ${code(JSON.stringify(field.default))}`];
    const notes = [...(field.description ? [field.description] : []), ...fallback].join(". ");
    return [[code(prefix + name + optional), typeOf(field), notes], ...fieldRows(field, `${prefix}${name}.`)];
  });
}
