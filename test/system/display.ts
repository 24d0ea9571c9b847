import { afterTest } from "../support/cleanup.ts";

/** An X server of this test's own. Returns the value for DISPLAY. */
export async function startDisplay(): Promise<string> {
  const server = Bun.spawn(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1920x1080x24"], {
    stderr: "ignore",
  });
  afterTest(() => {
    server.kill();
    return server.exited;
  });
  const { value } = await server.stdout.getReader().read();
  return `:${new TextDecoder().decode(value).trim()}`;
}
