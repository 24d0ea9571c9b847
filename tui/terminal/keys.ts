import type { KeyEvent } from "@opentui/core";

export interface Key {
  /** As the configuration writes it: `j`, `G`, `ctrl+d`, `enter`, `shift+tab`. */
  name: string;
  event: KeyEvent;
}

const LABELS: Record<string, string> = {
  enter: "Enter",
  escape: "Esc",
  tab: "Tab",
  space: "Space",
  backspace: "Backspace",
  delete: "Del",
  insert: "Ins",
  home: "Home",
  end: "End",
  pageup: "PgUp",
  pagedown: "PgDn",
  up: "↑",
  down: "↓",
  left: "←",
  right: "→",
};

const ALIASES: Record<string, string> = { return: "enter", kpenter: "enter", esc: "escape", " ": "space" };
const MODIFIERS = ["ctrl", "alt", "shift"] as const;
const KEY_SYNTAX = /^((?:(?:ctrl|alt|shift)[+-])*)(.+)$/isu;

const isCharacter = (text: string): boolean => /^[^\p{C}\s]$/u.test(text);

function join(held: Record<(typeof MODIFIERS)[number], boolean>, base: string): string {
  // Shift is part of a character, unless Ctrl is held too.
  if (held.shift && !held.ctrl && isCharacter(base)) return join({ ...held, shift: false }, base.toUpperCase());
  return [...MODIFIERS.filter((modifier) => held[modifier]), base].join("+");
}

export function nameOfKey(event: KeyEvent): string {
  if (event.name === "linefeed") return "ctrl+j";
  const alt = event.meta || event.option;
  if (!event.ctrl && !alt && !event.super && isCharacter(event.sequence)) return event.sequence;
  // On a layout without Latin letters, Ctrl-C is the key in C's place.
  const base = event.baseCode && /^[^ -~]$/u.test(event.name) ? String.fromCodePoint(event.baseCode) : event.name;
  const name = join({ ctrl: event.ctrl, alt, shift: event.shift }, ALIASES[base] ?? base);
  return event.super ? `super+${name}` : name;
}

/** A key as a person wrote it (`Ctrl-D`, `esc`), or nothing if there is no such key. */
export function parseKey(written: string): string | undefined {
  const [, prefix = "", rest = ""] = KEY_SYNTAX.exec(written) ?? [];
  const [ctrl = false, alt = false, shift = false] = MODIFIERS.map((name) => prefix.toLowerCase().includes(name));
  if (isCharacter(rest)) return join({ ctrl, alt, shift }, ctrl ? rest.toLowerCase() : rest);
  const named = rest.toLowerCase();
  const base = Object.hasOwn(ALIASES, named) ? (ALIASES[named] ?? named) : named;
  return Object.hasOwn(LABELS, base) || /^f([1-9]|1[0-2])$/.test(base) ? join({ ctrl, alt, shift }, base) : undefined;
}

/** A key as the screen and the docs show it: `Ctrl-D`, `Enter`, `↓`. */
export function keyLabel(name: string): string {
  const [, prefix = "", base = name] = KEY_SYNTAX.exec(name) ?? [];
  const modifiers = prefix.replace(
    /(\w)(\w+)\+/g,
    (_, first: string, rest: string) => `${first.toUpperCase()}${rest}-`,
  );
  const capital = prefix.includes("ctrl") || !isCharacter(base);
  return modifiers + (LABELS[base] ?? (capital ? base.toUpperCase() : base));
}
