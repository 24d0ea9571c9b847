/** Counts from 1, and includes its end. */
export interface Lines {
  line: number;
  endLine: number;
}

/** A text's lines as git counts them, without their endings. A final newline starts no further line. */
export function splitLines(text: string): string[] {
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : nouns}`;
}
