import * as z from "zod";
import { Version } from "./common.ts";
import type { Requests } from "./declare.ts";

export const bufferRequests = {
  "buffer/version": {
    summary:
      "Names the text of a buffer that this client has open through `textDocument/didOpen`, unsaved edits included.",
    params: z.object({ uri: z.string() }),
    result: z.object({ version: Version, documentVersion: z.int() }).nullable(),
  },
} satisfies Requests;
