import { expect, test } from "bun:test";
import fc from "fast-check";
import { decodeFingerprint, encodeFingerprint, fingerprintAfter, fingerprintOf } from "./fingerprint.ts";

test("any text's fingerprint is read back as it was stored, wherever its bytes start", () => {
  const readBack = fc.property(fc.array(fc.string({ unit: "binary" })), fc.nat(8), (lines, offset) => {
    const print = fingerprintOf(lines);
    const stored = Buffer.concat([Buffer.alloc(offset), encodeFingerprint(print)]).subarray(offset);
    expect(decodeFingerprint(stored)).toEqual(print);
  });
  fc.assert(readBack, { seed: 8, numRuns: 300 });
});

test("a fingerprint that is built on an earlier text's is the one that the text has by itself", () => {
  const text = fc.array(fc.constantFrom("", "# Title", "type A =", "| b", "f('x');", "}"), { maxLength: 8 });
  const same = fc.property(text, text, (earlier, lines) => {
    expect(fingerprintAfter({ lines: earlier, print: fingerprintOf(earlier) }, lines)).toEqual(fingerprintOf(lines));
  });
  fc.assert(same, { seed: 1, numRuns: 2000 });
});
