import { ghostty, iTerm } from "./mac-terminals.ts";
import type { Command, Multiplexer } from "./multiplexer.ts";

const tmux: Multiplexer = {
  name: "tmux",
  variables: ["TMUX", "TMUX_PANE"],
  ownPane: (env) => env.TMUX_PANE,
  split: (pane, command) => ["tmux", "split-window", "-h", "-t", pane, "--", ...command],
  splitAside: (pane, command) => [["tmux", "split-window", "-d", "-h", "-t", pane, "--", ...command]],
  focus: (pane) => [
    ["tmux", "select-window", "-t", pane],
    ["tmux", "select-pane", "-t", pane],
  ],
};

const zellij: Multiplexer = {
  name: "Zellij",
  variables: ["ZELLIJ", "ZELLIJ_SESSION_NAME", "ZELLIJ_PANE_ID", "XDG_RUNTIME_DIR"],
  ownPane: (env) => env.ZELLIJ_PANE_ID,
  split: (_, command) => [
    "zellij",
    "run",
    "--direction",
    "right",
    "--close-on-exit",
    "--name",
    "lookover",
    "--",
    ...command,
  ],
  splitAside: (pane, command) => [zellij.split(pane, command), ["zellij", "action", "move-focus", "left"]],
  // Zellij 0.43 has no action that focuses a pane by its id.
  focus: () => [],
};

const wezterm: Multiplexer = {
  name: "WezTerm",
  variables: ["WEZTERM_PANE", "WEZTERM_UNIX_SOCKET", "XDG_RUNTIME_DIR"],
  ownPane: (env) => env.WEZTERM_PANE,
  split: (pane, command) => ["wezterm", "cli", "split-pane", "--right", "--pane-id", pane, "--", ...command],
  splitAside: (pane, command) => [wezterm.split(pane, command), ...wezterm.focus(pane)],
  focus: (pane) => [["wezterm", "cli", "activate-pane", "--pane-id", pane]],
};

function launchInKitty(pane: string, command: string[], ...options: string[]): Command {
  return ["kitty", "@", "launch", "--match", `window_id:${pane}`, "--location=vsplit", ...options, "--", ...command];
}

/** Needs `allow_remote_control` and `listen_on` in kitty.conf. */
const kitty: Multiplexer = {
  name: "kitty",
  variables: ["KITTY_LISTEN_ON", "KITTY_WINDOW_ID", "KITTY_PUBLIC_KEY"],
  ownPane: (env) => env.KITTY_LISTEN_ON && env.KITTY_WINDOW_ID,
  split: (pane, command) => launchInKitty(pane, command),
  splitAside: (pane, command) => [launchInKitty(pane, command, "--keep-focus")],
  focus: (pane) => [["kitty", "@", "focus-window", "--match", `id:${pane}`]],
};

/** The innermost first: tmux and Zellij run inside the others. */
export const MULTIPLEXERS = [tmux, zellij, wezterm, kitty, iTerm, ghostty];
