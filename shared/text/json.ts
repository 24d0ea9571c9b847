import { type ParseError, printParseErrorCode } from "jsonc-parser";

/** `line 3 is not JSON (comma expected)`. */
export function describeJsonError(text: string, { error, offset }: ParseError): string {
  const cause = printParseErrorCode(error).replace(/\B[A-Z]/g, " $&");
  return `line ${text.slice(0, offset).split("\n").length} is not JSON (${cause.toLowerCase()})`;
}
