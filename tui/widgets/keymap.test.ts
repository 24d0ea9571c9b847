import { expect, test } from "bun:test";
import { COMMAND_GROUPS } from "../commands/table.ts";
import { Keymap } from "./keymap.ts";

test("a configuration that already uses a newer command's key keeps it", () => {
  const keymap = new Keymap(COMMAND_GROUPS, { "previous-file": "h", "next-match": "N" });
  const names = ["previous-file", "hold", "stop-holding", "send-now", "agents"];
  expect(names.map((name) => keymap.press(name))).toEqual(["h", ":hold", ":stop-holding", ":send-now", "@"]);
});

test("a key that the configuration gives to two commands is still refused", () => {
  expect(() => new Keymap(COMMAND_GROUPS, { "previous-file": "z", hold: "z" })).toThrow("also the key of hold");
});
