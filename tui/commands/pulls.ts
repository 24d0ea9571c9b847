// Pull requests. Only these commands use the network, and their code is loaded when one runs.

import type { Command } from "../widgets/command.ts";
import { givingWay } from "../widgets/command.ts";
import type { App } from "./app.ts";

const dialogs = () => import("../dialogs/pulls.ts");

export const PULL_COMMANDS: readonly Command<App>[] = givingWay([
  {
    name: "pull-requests",
    keys: ["%"],
    title: "Pull requests: open one, bring its threads here, hand them over, or post",
    run: async (app) => (await dialogs()).showPullMenu(app),
  },
  {
    name: "pr-open",
    keys: [],
    title: "Open this branch's pull request, or list those that wait for you",
    run: async (app) => (await dialogs()).openPull(app),
  },
  {
    name: "pr-pull",
    keys: [],
    title: "Bring the threads of this branch's pull request here",
    run: async (app) => (await dialogs()).bringThreads(app),
  },
  {
    name: "pr-hand",
    keys: [],
    title: "Hand the pull request's open threads to the agent",
    run: async (app) => (await dialogs()).handOverAll(app),
  },
  {
    name: "pr-push",
    keys: [],
    title: "Post a review, replies and resolutions to the pull request",
    run: async (app) => (await dialogs()).postReview(app),
  },
]);
