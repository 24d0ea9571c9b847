import type { ServerCapabilities } from "vscode-languageserver";

/** Every code action runs this command. Its arguments are the document's URI and what to do. */
export const EDITOR_COMMAND = "lookover.act";

const INCREMENTAL = 2;

/** What a plain editor is offered. The relay answers with it too, since a file in a repository may be opened later. */
export const EDITOR_CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: INCREMENTAL, save: { includeText: false } },
  hoverProvider: true,
  codeActionProvider: true,
  executeCommandProvider: { commands: [EDITOR_COMMAND] },
};

/** The language that `setup helix` gives to drafts. cli/lsp/helix.ts says why. */
export const HELIX_DRAFT_LANGUAGE = "lookover-draft";
