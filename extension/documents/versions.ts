import type { TextDocument } from "vscode";
import { Failure } from "../../shared/errors.ts";
import type { Review } from "../review.ts";

const named = new WeakMap<TextDocument, { documentVersion: number; version: string }>();

export async function versionOfText(review: Review, text: string): Promise<string> {
  return (await review.request("text/put", { text })).version;
}

async function versionOf(review: Review, document: TextDocument): Promise<string> {
  const known = named.get(document);
  if (known?.documentVersion === document.version) return known.version;
  const { uri } = document;
  const buffer = uri.scheme === "file" ? await review.request("buffer/version", { uri: uri.toString() }) : null;
  const documentVersion = document.version;
  const version =
    buffer?.documentVersion === documentVersion ? buffer.version : await versionOfText(review, document.getText());
  named.set(document, { documentVersion, version });
  return version;
}

/** Makes a request about the exact texts that documents show. If the server has forgotten one, it is named again. */
export async function withVersions<T>(
  review: Review,
  documents: (TextDocument | undefined)[],
  ask: (...versions: (string | undefined)[]) => Promise<T>,
): Promise<T> {
  const attempt = async (): Promise<T> =>
    ask(...(await Promise.all(documents.map((document) => document && versionOf(review, document)))));
  try {
    return await attempt();
  } catch (error) {
    if (!(error instanceof Failure) || error.kind !== "not-found") throw error;
    for (const document of documents) if (document) named.delete(document);
    return attempt();
  }
}
