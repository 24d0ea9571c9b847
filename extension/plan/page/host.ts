import type { PlanReview } from "../../../shared/protocol/index.ts";
import type { Intent, ToPage } from "../intents.ts";

declare function acquireVsCodeApi(): { postMessage(message: unknown): void };

const vscode = acquireVsCodeApi();
const waiting = new Map<number, (error?: string) => void>();
let lastId = 0;

export function ask(intent: Intent): Promise<void> {
  const id = ++lastId;
  vscode.postMessage({ id, intent });
  return new Promise((resolve, reject) => waiting.set(id, (error) => (error ? reject(new Error(error)) : resolve())));
}

export function listen(show: (review: PlanReview) => void): void {
  window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
    if (data.kind === "show") return show(data.review);
    waiting.get(data.id)?.(data.error);
    waiting.delete(data.id);
  });
}
