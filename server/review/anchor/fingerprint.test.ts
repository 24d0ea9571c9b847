import { expect, test } from "bun:test";
import fc from "fast-check";
import { decodeFingerprint, encodeFingerprint, fingerprintOf } from "./fingerprint.ts";

test("any text's fingerprint is read back as it was stored, wherever its bytes start", () => {
  const readBack = fc.property(fc.array(fc.string({ unit: "binary" })), fc.nat(8), (lines, offset) => {
    const print = fingerprintOf(lines);
    const stored = Buffer.concat([Buffer.alloc(offset), encodeFingerprint(print)]).subarray(offset);
    expect(decodeFingerprint(stored)).toEqual(print);
  });
  fc.assert(readBack, { seed: 8, numRuns: 300 });
});
