import * as z from "zod";
import { Failure } from "../../shared/errors.ts";
import type { RequestDeclaration } from "../../shared/protocol/declare.ts";
import { type Method, requests, type ValidParams } from "../../shared/protocol/index.ts";
import { validated } from "../../shared/text/issues.ts";
import { METHOD_PREFIX } from "../../shared/wire.ts";
import type { Call, Handler } from "./handlers.ts";

// Compiling a parser for each schema costs a request more than it ever saves on messages this small.
z.config({ jitless: true });

const Envelope = z.object({ writeId: z.string().min(1).max(200).optional() });

export function methodNamed(wireName: string): Method | undefined {
  const name = wireName.slice(METHOD_PREFIX.length);
  return wireName.startsWith(METHOD_PREFIX) && Object.hasOwn(requests, name) ? (name as Method) : undefined;
}

/** Checks the caller's role and the parameters, then runs the handler. */
export async function dispatch<M extends Method>(
  method: M,
  handler: Handler<M>,
  params: unknown,
  call: Omit<Call, "writeId">,
): Promise<unknown> {
  const declaration: RequestDeclaration = requests[method];
  if (declaration.userOnly && call.peer.author.kind !== "user") {
    throw new Failure("forbidden", `only the person can do this (${method}); ask them to do it in Lookover`);
  }
  const { writeId } = validated(Envelope, params ?? {});
  return handler(validated(declaration.params, params ?? {}) as ValidParams<M>, { ...call, writeId });
}
