// What zod found wrong, in words for a person or a model.
import type * as z from "zod";
import { toDotPath } from "zod/v4/core";
import { Failure } from "../errors.ts";

const TYPE_WORDS: Record<string, string> = {
  boolean: "true or false, without quotes",
  string: "text in quotes",
  number: "a whole number, without quotes",
  int: "a whole number",
  array: "a list",
};

const oneOf = (values: readonly unknown[]): string =>
  `one of ${values.map((value) => `"${String(value)}"`).join(", ")}`;

/** The end of a sentence that starts with the field's name. `table` is what the input's format calls an object. */
export function complaintOf(issue: z.core.$ZodIssue, table: string): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      return `must be ${TYPE_WORDS[issue.expected] ?? table}`;
    case "invalid_value":
      return `must be ${oneOf(issue.values)}`;
    case "too_small":
      return issue.origin === "string" ? "cannot be empty" : `must be at least ${issue.minimum}`;
    case "too_big": {
      const unit = issue.origin === "string" ? " characters" : issue.origin === "array" ? " items" : "";
      return `must be at most ${issue.maximum}${unit}`;
    }
    case "invalid_union":
      return "options" in issue && issue.options ? `must be ${oneOf(issue.options)}` : undefined;
    default:
      return undefined;
  }
}

/** The value as its schema reads it. Fails with the first field that is wrong, and why. */
export function validated<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value, { reportInput: true });
  if (parsed.success) return parsed.data;
  const issue = parsed.error.issues[0] as z.core.$ZodIssue;
  const field = toDotPath(issue.path);
  const complaint = issue.input === undefined ? "is missing" : complaintOf(issue, "an object");
  throw new Failure(
    "invalid",
    complaint ? `${field || "the input"} ${complaint}` : `${field && `${field}: `}${issue.message}`,
  );
}
