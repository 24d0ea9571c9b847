import * as z from "zod";
import { DEFAULT_CONFIG } from "../../shared/config/load.ts";
import { ConfigFile } from "../../shared/config/schema.ts";
import { code, paragraphs, table } from "./markdown.ts";
import { type Schema, typeOf } from "./schema.ts";

export function configurationReference(): string {
  const properties = (z.toJSONSchema(ConfigFile) as Schema).properties ?? {};
  const rows = Object.entries(DEFAULT_CONFIG).map(([key, value]) => {
    const schema = properties[key] ?? {};
    const isTable = typeof value === "object";
    return [
      code(key),
      isTable ? "table" : typeOf(schema),
      isTable ? "" : code(JSON.stringify(value)),
      schema.description ?? "",
    ];
  });
  return paragraphs("## Keys of the file", table(["Key", "Type", "Default", "Meaning"], rows));
}
