export interface SetupOptions {
  /** The worktree, with `--project`. Left out: the user's own settings. */
  projectRoot?: string;
  trust: boolean;
  dryRun: boolean;
  remove: boolean;
}

/** One result of a check, as `lookover doctor` prints it. */
export interface Finding {
  ok: boolean;
  text: string;
  fix?: string;
}

export interface Inspection {
  /** Whether the agent or editor is on this machine. */
  present: boolean;
  /** Whether Lookover is set up in it. */
  installed: boolean;
  findings: Finding[];
}

/** Something that `lookover setup` connects Lookover to. */
export interface SetupTarget {
  name: string;
  title: string;
  /** Returns the lines to print: what changed, or would, and what is left for the person to do. */
  apply(options: SetupOptions): Promise<string[]>;
  /** Changes nothing. `root` is the worktree, if there is one. */
  inspect(root: string | undefined): Promise<Inspection>;
}
