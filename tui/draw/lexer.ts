import { readFileSync } from "node:fs";
import file from "@pierre/highlights/highlights.wasm" with { type: "file" };

/** Compiles the highlighter on another thread, so start it early. Without this, its first use compiles it. */
export async function prepareLexer(): Promise<void> {
  const compiled = await WebAssembly.compile(readFileSync(file));
  (await import("@pierre/highlights")).init(compiled);
}
