import { expect, test } from "bun:test";
import { parseConfig } from "./parse.ts";

test("a valid file is read, with CRLF too", () => {
  const text =
    'requirePlan = true # always\r\n[agents.claude]\r\nplanExitAgent = "acceptEdits"\r\n[keys]\r\nhelp = ["?", "h"]\r\n';
  expect(parseConfig(text, "config.toml")).toEqual({
    requirePlan: true,
    agents: { claude: { planExitAgent: "acceptEdits" } },
    keys: { help: ["?", "h"] },
  });
});

test.each([
  ['them = "dark"', '"them" is not a setting; did you mean "theme"?'],
  ['requirePlan = "yes"', '"requirePlan" must be true or false, without quotes'],
  ['theme = "blue"', '"theme" must be one of "auto", "dark", "light"'],
  ["tabWidth = 0", '"tabWidth" must be at least 1'],
  [
    "[agents.codex]\nrequirePlan = true",
    '"agents.codex.requirePlan" is not a setting; move requirePlan above the first [table]',
  ],
  ["[keys]\nrequirePlan = true", '"keys.requirePlan" is not a setting; move requirePlan above the first [table]'],
  ["[keys]\nhelp = 1", '"keys.help" must be a key in quotes, or a list of them'],
  ['theme =\u00a0"dark"', "no-break space"],
  ["theme = “dark”", "curly quotes"],
  ["\ntheme = dark", /config\.toml:2: .* in `theme = dark`/],
])("%j names the key and the fix", (text, message) => {
  expect(() => parseConfig(text, "config.toml")).toThrow(message);
});
