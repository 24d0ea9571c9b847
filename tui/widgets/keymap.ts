import type { Config } from "../../shared/config/load.ts";
import { Failure } from "../../shared/errors.ts";
import { nearestName } from "../../shared/text/nearest.ts";
import { keyLabel, parseKey } from "../terminal/keys.ts";
import type { Hint } from "../terminal/overlay.ts";
import type { Command, CommandGroup } from "./command.ts";

type Named = Pick<Command<never>, "name" | "keys">;

/** The keys of every command: its defaults, or those from the configuration. */
export class Keymap {
  private readonly remapped = new Map<string, string[]>();

  /** Fails on an unknown command, an unknown key, or one key for two commands. */
  constructor(
    readonly groups: readonly CommandGroup[],
    configured: Config["keys"],
  ) {
    const names = groups.flatMap((group) => group.commands.map((command) => command.name));
    for (const [name, keys] of Object.entries(configured)) {
      if (!names.includes(name)) {
        const nearest = nearestName(name, names);
        throw mistake(name, `is not a command; ${nearest ? `did you mean ${nearest}?` : "docs/keys.md lists them"}`);
      }
      this.remapped.set(
        name,
        [keys].flat().map((key) => parseOrFail(name, key)),
      );
    }
    for (const name of Object.keys(configured)) this.settleClashes(name, configured);
  }

  keysOf(command: Named): string[] {
    return this.remapped.get(command.name) ?? command.keys;
  }

  /** A command's first key as it is shown, or nothing if it has none. */
  label(command: Named): string {
    const [first] = this.keysOf(command);
    return first ? keyLabel(first) : "";
  }

  /** How a message tells the person to run a command: by its key, or else through the palette. */
  press(name: string): string {
    const command = this.named(name);
    return (command && this.label(command)) || `:${name}`;
  }

  isKeyOf(name: string, key: string): boolean {
    const command = this.named(name);
    return command !== undefined && this.keysOf(command).includes(key);
  }

  /** The available command that a key runs. */
  find<Target>(commands: readonly Command<Target>[], key: string, target: Target): Command<Target> | undefined {
    return commands.find((command) => this.keysOf(command).includes(key) && isAvailable(command, target));
  }

  /** Key bar entries for the available commands that have a label and a key. */
  hints<Target>(commands: readonly Command<Target>[], target: Target): Hint[] {
    return commands.flatMap((command) => {
      const { label, short } = command;
      if (!label || !this.label(command) || !isAvailable(command, target)) return [];
      const keys = this.label(command) + (command.with ? `/${this.press(command.with)}` : "");
      return { keys, label, short, click: () => command.run(target) };
    });
  }

  private named(name: string): Named | undefined {
    for (const group of this.groups) {
      const command = group.commands.find((known) => known.name === name);
      if (command) return command;
    }
    return undefined;
  }

  private settleClashes(name: string, configured: Config["keys"]): void {
    const contexts = this.groups.filter((group) => group.commands.some((command) => command.name === name));
    const neighbours = this.groups.filter((group) => contexts.some(({ context }) => context === group.context));
    for (const other of neighbours.flatMap((group) => group.commands)) {
      const shared = other.name !== name && this.keysOf(other).find((key) => this.remapped.get(name)?.includes(key));
      // Commands that share a key by default are never available together.
      if (!shared || this.named(name)?.keys.some((key) => other.keys.includes(key))) continue;
      if (other.givesWay && !Object.hasOwn(configured, other.name)) {
        this.remapped.set(
          other.name,
          this.keysOf(other).filter((key) => !this.remapped.get(name)?.includes(key)),
        );
        continue;
      }
      throw mistake(
        name,
        `takes "${shared}", which is also the key of ${other.name}; give ${other.name} another key, or []`,
      );
    }
  }
}

export function isAvailable<Target>(command: Command<Target>, target: Target): boolean {
  return command.when?.(target) ?? true;
}

function parseOrFail(name: string, written: string): string {
  const key = parseKey(written);
  if (key === "ctrl+c") throw mistake(name, `takes "${written}", which always quits; choose another key`);
  if (key) return key;
  throw mistake(name, `has "${written}", which is not a key; write one such as "x", "ctrl+x", "enter" or "pagedown"`);
}

function mistake(name: string, what: string): Failure {
  return new Failure("invalid", `keys.${name} in the configuration ${what}`);
}
