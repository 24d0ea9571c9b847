import { expect, test } from "bun:test";
import { requests } from "../protocol/index.ts";
import { validated } from "./issues.ts";

const comment = (fields) => ({ comments: [{ path: "a.ts", body: "why?", ...fields }] });

test.each([
  [comment({ line: 0 }), "comments[0].line must be at least 1"],
  [comment({ line: "3" }), "comments[0].line must be a whole number, without quotes"],
  [comment({ line: 1.5 }), "comments[0].line must be a whole number"],
  [comment({ body: undefined }), "comments[0].body is missing"],
  [comment({ body: " " }), "comments[0].body: a comment cannot be empty"],
  [comment({ side: "LEFT" }), 'comments[0].side must be one of "old", "new"'],
  [comment({ path: "x".repeat(5000) }), "comments[0].path must be at most 4096 characters"],
  [comment({ scope: { kind: "all" } }), 'comments[0].scope.kind must be one of "worktree", "staged"'],
  [{ comments: ["why?"] }, "comments[0] must be an object"],
  [[], "the input must be an object"],
])("a wrong field is named, with what it should be (%#)", (params, message) => {
  expect(() => validated(requests["thread/import"].params, params)).toThrow(message);
});
