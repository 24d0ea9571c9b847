// macOS kills a program whose ad-hoc signature does not fit, and some versions of Bun have made such programs.
import { createHash } from "node:crypto";

const MACH_O_64 = 0xfeedfacf;
const HEADER_BYTES = 32;
const CODE_SIGNATURE_COMMAND = 0x1d;
const CODE_DIRECTORY = 0xfade0c02;

function signatureOffset(program: Buffer): number {
  if (program.readUInt32LE(0) !== MACH_O_64) throw new Error("it is not a 64-bit Mach-O program");
  let command = HEADER_BYTES;
  for (let left = program.readUInt32LE(16); left > 0; left--) {
    if (program.readUInt32LE(command) === CODE_SIGNATURE_COMMAND) return program.readUInt32LE(command + 8);
    command += program.readUInt32LE(command + 4);
  }
  throw new Error("it is not signed");
}

/** Throws unless the signature holds the SHA-256 of every page before it. Returns the number of pages. */
export function checkMacSignature(program: Buffer): number {
  const signedBytes = signatureOffset(program);
  const signature = program.subarray(signedBytes);
  const directory = Array.from({ length: signature.readUInt32BE(8) }, (_, index) =>
    signature.subarray(signature.readUInt32BE(16 + 8 * index)),
  ).find((blob) => blob.readUInt32BE(0) === CODE_DIRECTORY);
  if (directory?.readUInt32BE(32) !== signedBytes) throw new Error("its signature does not cover all of it");
  const [hashes, pageBytes] = [directory.subarray(directory.readUInt32BE(16)), 2 ** directory.readUInt8(39)];
  const pages = Math.ceil(signedBytes / pageBytes);
  for (let page = 0; page < pages; page++) {
    const bytes = program.subarray(page * pageBytes, Math.min((page + 1) * pageBytes, signedBytes));
    const recorded = hashes.subarray(32 * page, 32 * (page + 1));
    if (!createHash("sha256").update(bytes).digest().equals(recorded))
      throw new Error(`its signature does not fit page ${page}`);
  }
  return pages;
}
