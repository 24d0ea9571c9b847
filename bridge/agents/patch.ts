const FILE_HEADING = /(?<=^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to):).*/gm;

/** The files that a patch touches, in the `apply_patch` format of Codex and OpenCode. */
export const patchedFiles = (patch = ""): string[] => (patch.match(FILE_HEADING) ?? []).map((file) => file.trim());
