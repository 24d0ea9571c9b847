// The JSON that `comment import` reads. The server validates the comments; this reads the file as people write it.
import { type ParseError, parse } from "jsonc-parser";
import { Failure } from "../shared/errors.ts";
import { LIMITS } from "../shared/limits.ts";
import { pathInWorktree } from "../shared/places.ts";
import type { Params } from "../shared/protocol/index.ts";
import { describeJsonError } from "../shared/text/json.ts";
import { inputName, readText } from "./input.ts";

type Comments = Params<"thread/import">["comments"];

const SHAPE = "{path, line?, endLine?, side?, body}";
const PLACE_KEYS = ["line", "endLine", "side"];
const LIKE_A_PLACE =
  /line|lnum|^(side|start|end|begin|first|last|from|to|range|span|region|rows?|ln|pos|position|loc|location|offset|(start|end)_?(row|pos))$/i;

function parseJson(text: string, file: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (!first) return value;
  throw new Failure("invalid", `${inputName(file)}: ${describeJsonError(text, first)}; give an array of ${SHAPE}`);
}

/** Other fields are ignored, but ignoring `line_number`, `start` or `Side` would put the comment somewhere else. */
function refuseMisnamedPlace(comment: object, index: number): void {
  const keys = Object.keys(comment).filter((name) => LIKE_A_PLACE.test(name) && !PLACE_KEYS.includes(name));
  if (keys.length === 0) return;
  const named = keys.map((key) => `comments[${index}].${key}`).join(" and ");
  throw new Failure(
    "invalid",
    `${named} ${keys.length > 1 ? "are not fields" : "is not a field"}; a comment is ${SHAPE}`,
  );
}

export async function readComments(file: string, root: string): Promise<Comments> {
  const comments = parseJson(await readText(file, LIMITS.messageBytes, "an import"), file);
  if (!Array.isArray(comments)) {
    throw new Failure("invalid", `${inputName(file)} does not hold an array; give an array of ${SHAPE}`);
  }
  return comments.map((comment, index) => {
    if (typeof comment?.path !== "string") return comment;
    refuseMisnamedPlace(comment, index);
    return { ...comment, path: pathInWorktree(root, root, comment.path) };
  });
}
