// What the demo's repository holds, what the scripted agent proposes, and what it then writes.

export const BEFORE: Record<string, string> = {
  "README.md": `# Forecast

A small client for a weather service.

\`\`\`ts
const today = await forecastFor("Lisbon");
\`\`\`
`,
  "src/forecast.ts": `import { request } from "./request";

export interface Forecast {
  city: string;
  celsius: number;
  chanceOfRain: number;
}

export async function forecastFor(city: string): Promise<Forecast> {
  const response = await request(\`/forecast/\${city}\`);
  if (!response.ok) {
    throw new Error("request failed");
  }
  return response.json();
}

export function describe(forecast: Forecast): string {
  const umbrella = forecast.chanceOfRain > 0.5 ? ", take an umbrella" : "";
  return \`\${forecast.city}: \${forecast.celsius} °C\${umbrella}\`;
}
`,
  "src/request.ts": `const BASE_URL = "https://weather.example";
const TIMEOUT_MS = 10_000;

export function request(path: string): Promise<Response> {
  return fetch(BASE_URL + path, { signal: AbortSignal.timeout(TIMEOUT_MS) });
}
`,
  "test/forecast.test.ts": `import { expect, test } from "bun:test";
import { forecastFor } from "../src/forecast";

test("an unknown city is an error", async () => {
  await expect(forecastFor("Atlantis")).rejects.toThrow();
});
`,
  "src/status.css": `.status {
  color: #3fb950;
}
`,
};

export const PLAN_TITLE = "Retry failed forecast requests";

export const PLAN = `# ${PLAN_TITLE}

> This is a demo. The agent is a script, not a model, but it uses the real MCP tools.
> Press **Enter** to approve, or try editing, commenting or rejecting first.

## Context

The weather service drops about one request in fifty, and \`forecastFor\` gives up at once.

## Changes

1. Add \`src/retry.ts\`, which tries three times and waits longer each time.
2. Use it in \`src/forecast.ts\`, and name the city in the error.
3. In \`src/status.css\`, show a retry in amber #d29922 beside the usual green #3fb950.

\`\`\`mermaid
flowchart LR
  A[Request] --> B{Failed?}
  B -->|no| C[Forecast]
  B -->|yes| D[Wait, try again]
\`\`\`

## Verification

- [ ] A request that fails twice succeeds on the third try
- [ ] A request that always fails names the city
`;

function edited(path: string, from: string, to: string): string {
  return (BEFORE[path] ?? "").replace(from, () => to);
}

/** In the order they are written. The last one is not in the plan, so that the review has something to flag. */
export const AFTER: Record<string, string> = {
  "src/forecast.ts": edited(
    "src/forecast.ts",
    `await request(\`/forecast/\${city}\`);
  if (!response.ok) {
    throw new Error("request failed");`,
    `await withRetries(() => request(\`/forecast/\${city}\`));
  if (!response.ok) {
    throw new Error(\`no forecast for \${city}: status \${response.status}\`);`,
  ).replace("\n", '\nimport { withRetries } from "./retry";\n'),
  "src/retry.ts": `const TRIES = 3;
const FIRST_PAUSE_MS = 200;

const pause = (ms: number) => new Promise((done) => setTimeout(done, ms));

/** Tries again after a server error, waiting twice as long each time. */
export async function withRetries(attempt: () => Promise<Response>): Promise<Response> {
  for (let tries = 1; ; tries++) {
    const response = await attempt();
    if (response.status < 500 || tries === TRIES) return response;
    await pause(FIRST_PAUSE_MS * 2 ** (tries - 1));
  }
}
`,
  "src/status.css": `${BEFORE["src/status.css"]}
.status.retrying {
  color: #d29922;
}
`,
  "src/request.ts": edited("src/request.ts", "10_000", "2_000"),
};

export const INVITATION = {
  path: "src/forecast.ts",
  line: 11,
  body: "The change is in. Move with `j` and `k`, press `c` to comment on a line, and I will answer. `n` shows the next file, `S` sends your review for a second round, and `?` lists every key.",
};

export function answerTo(place: string): string {
  return `Your comment on \`${place}\` reached me through the \`review\` tool. Send the review with \`S\`, and I will change that line.`;
}

/** All that a script can do about a comment. */
export const reworked = (line: string): string => `${line} /* reworked for your comment */`;

/** What the agent does in the second round although nobody asked for it. It raises a flag too. */
export const UNASKED = { "test/forecast.test.ts": edited("test/forecast.test.ts", 'test("an', 'test.skip("an') };

export const ROUND_DONE = {
  path: "src/forecast.ts",
  line: 2,
  body: "The second round is in. Press `=` to walk through it: first what became of each comment, then what I changed unasked.",
};
