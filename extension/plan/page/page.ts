// The entry point of the plan's webview.
import { ask, listen } from "./host.ts";
import { PlanPage } from "./plan-page.ts";

function keyName({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string | undefined {
  if (altKey || shiftKey) return undefined;
  return `${ctrlKey || metaKey ? "Ctrl+" : ""}${key === "Escape" ? "Esc" : key}`;
}

function onKey(page: PlanPage, event: KeyboardEvent): void {
  const key = keyName(event);
  if (event.isComposing || !key) return;
  // Someone who has moved to a button with Shift+Tab goes on with the keys that buttons always have.
  const isOnControl = document.activeElement?.matches("button, summary:focus-visible");
  if (isOnControl && (key === "Enter" || key === "Tab")) return;
  if (!page.isTyping && page.guard.raised) {
    event.preventDefault();
    page.guard.raise();
    return;
  }
  const step = page.isTyping ? undefined : key === "j" ? 1 : key === "k" ? -1 : undefined;
  const action = page.actions().find((one) => one.key === key);
  if (step) page.article.move(step);
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  // A held Esc would go on from leaving a field to closing the plan.
  if (!event.repeat) action.run();
}

function start(page: PlanPage): PlanPage {
  document.addEventListener("keydown", (event) => onKey(page, event));
  window.addEventListener("focus", () => {
    page.guard.raise();
    page.focus();
  });
  if (document.hasFocus()) page.focus();
  new MutationObserver(() => page.isTyping || page.drawPlan()).observe(document.body, {
    attributeFilter: ["data-vscode-theme-id"],
  });
  return page;
}

let page: PlanPage | undefined;
listen((shown) => {
  if (page) page.show(shown);
  else page = start(new PlanPage(shown));
});
void ask({ kind: "ready" });
