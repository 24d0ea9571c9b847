/** Something the person can do. Keys, the key bar, the palette, help and the docs all come from these. */
export interface Command<Target> {
  /** As `[keys]` in the configuration names it. */
  name: string;
  /** The default keys, as `parseKey` returns them. With none, it is reached through the palette. */
  keys: string[];
  /**
   * Set this on a command added after the first release. A configuration may already use its default key for another
   * command, and must keep working: this one then loses that key.
   */
  givesWay?: boolean;
  /** For help, the palette and the docs. */
  title: string;
  /** For the key bar, which shows only commands that have one. */
  label?: string;
  /** The label where space is tight. */
  short?: string;
  /** The command that goes the other way. The key bar shows both keys under one label. */
  with?: string;
  /** Left out: always available. */
  when?(target: Target): boolean;
  /** What the person is told on pressing its key while it is not available. */
  needs?: string;
  /** Later input waits for a promise that is returned. */
  run(target: Target): unknown;
}

/** Sets `givesWay` on each. */
export function givingWay<Target>(commands: readonly Command<Target>[]): Command<Target>[] {
  return commands.map((command) => ({ ...command, givesWay: true }));
}

export interface CommandGroup {
  title: string;
  /** Where its keys apply: `review`, or an overlay's name. Keys clash only within one context. */
  context: string;
  commands: readonly Command<never>[];
}
