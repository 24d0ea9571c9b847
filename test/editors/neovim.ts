import type { Screen } from "../support/screen.ts";

/** Ctrl-\ Ctrl-N leaves insert mode, and unlike Escape cannot merge with the next key. */
export const NORMAL = "\x1c\x0e";

/** Answers the numbered menu that `keys` opens. */
export async function pick(screen: Screen, keys: string, title: string, keysAfter = ""): Promise<void> {
  screen.type(keys);
  const [, number] = await screen.until(() => new RegExp(`^(\\d+): ${title}`, "m").exec(screen.text()), title);
  await screen.shows("Type number and <Enter>");
  screen.type(`${number}\r${keysAfter}`);
}

export const choose = (screen: Screen, title: string, keysAfter = "") => pick(screen, "gra", title, keysAfter);

export async function write(screen: Screen, text: string): Promise<void> {
  await screen.shows("leave it empty to cancel");
  screen.type(`i${text}${NORMAL}:wq\r`);
}
