// Terminals that are split through AppleScript. The scripts are fixed; the pane and the command are their arguments.
import { shellCommand } from "../text/shell.ts";
import type { Command, Multiplexer } from "./multiplexer.ts";

function appleScript(application: string, lines: string[], ...args: string[]): Command {
  const script = ["on run argv", `tell application id "${application}"`, ...lines, "end tell", "end run"];
  return ["osascript", "-e", script.join("\n"), ...args];
}

/** Runs the lines with the pane as `own`, in `ownTab` of `ownWindow`. */
function inITermPane(lines: string[], pane: string, ...args: string[]): Command {
  const search = [
    "repeat with ownWindow in windows",
    "repeat with ownTab in tabs of ownWindow",
    "repeat with own in sessions of ownTab",
    "if id of own is item 1 of argv then",
    ...[...lines, "return", "end if", "end repeat", "end repeat", "end repeat"],
    'error "no such pane"',
  ];
  return appleScript("com.googlecode.iterm2", search, pane, ...args);
}

const ITERM_SPLIT = "tell own to set added to split vertically with same profile command (item 2 of argv)";

export const iTerm: Multiplexer = {
  name: "iTerm2",
  variables: ["TERM_PROGRAM", "ITERM_SESSION_ID"],
  // It has the form w0t0p0:ID. Programs that were started from iTerm2, such as VS Code, inherit it.
  ownPane: (env) => (env.TERM_PROGRAM === "iTerm.app" ? env.ITERM_SESSION_ID?.split(":").at(-1) : undefined),
  split: (pane, command) => inITermPane([ITERM_SPLIT, "select added"], pane, shellCommand(command)),
  splitAside: (pane, command) => [inITermPane([ITERM_SPLIT, "select own"], pane, shellCommand(command))],
  focus: (pane) => [inITermPane(["select ownWindow", "select ownTab", "select own"], pane)],
};

function splitGhostty(command: string[], ...then: string[]): Command {
  const lines = [
    "set own to focused terminal of selected tab of front window",
    "set settings to new surface configuration",
    "set command of settings to item 1 of argv",
    "set wait after command of settings to false",
    "split own direction right with configuration settings",
  ];
  return appleScript("com.mitchellh.ghostty", [...lines, ...then], shellCommand(command));
}

/** Ghostty 1.3 or later. It tells a program nothing of its pane, so the one in front is split. */
export const ghostty: Multiplexer = {
  name: "Ghostty",
  variables: ["TERM_PROGRAM"],
  ownPane: (env) => (env.TERM_PROGRAM === "ghostty" ? "front" : undefined),
  split: (_, command) => splitGhostty(command),
  splitAside: (_, command) => [splitGhostty(command, "focus own")],
  focus: () => [],
};
