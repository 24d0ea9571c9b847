export type Command = [program: string, ...args: string[]];

/** A multiplexer, or a terminal that can split its window. */
export interface Multiplexer {
  name: string;
  /** The variables that its commands need. */
  variables: string[];
  /** Names the pane that this process runs in, if that is one of this multiplexer's. */
  ownPane(env: NodeJS.ProcessEnv): string | undefined;
  split(pane: string, command: string[]): Command;
  /** Splits and leaves the keyboard where it is. */
  splitAside(pane: string, command: string[]): Command[];
  focus(pane: string): Command[];
}
