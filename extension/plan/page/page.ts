// The entry point of the plan's webview.
import { ask, listen } from "./host.ts";
import { PlanPage } from "./plan-page.ts";

/** `c`, `N`, `Esc`, `Shift+Tab`, `Ctrl+Y`. Ctrl stands for Cmd too. */
function keyName(event: KeyboardEvent): string {
  const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
  const isCharacter = [...key].length === 1;
  if (isCharacter && event.getModifierState("AltGraph")) return key;
  const ctrl = ctrlKey || metaKey;
  const held = [ctrl && "Ctrl", altKey && "Alt", shiftKey && (ctrl || !isCharacter) && "Shift"].filter(Boolean);
  return [...held, key === "Escape" ? "Esc" : ctrl && isCharacter ? key.toUpperCase() : key].join("+");
}

function onKey(page: PlanPage, event: KeyboardEvent): void {
  const { controls } = page;
  const key = keyName(event);
  if (event.isComposing) return;
  // A click beside an open field takes the focus from it, and the next key must not be lost for that.
  if (controls.input && !/^(Ctrl|Alt)\+|^(Shift\+)?Shift$/.test(key)) page.focus();
  // Someone who has moved to a button with Shift+Tab goes on with the keys that buttons always have.
  const isOnControl = document.activeElement?.matches("button, summary:focus-visible");
  if (isOnControl && (key === "Enter" || key === "Tab")) return;
  if (!controls.press(key, event)) return;
  event.preventDefault();
  event.stopPropagation();
  page.drawNotices();
}

function start(page: PlanPage): PlanPage {
  const { controls } = page;
  document.addEventListener("keydown", (event) => onKey(page, event));
  document.addEventListener("paste", () => {
    if (controls.input) return;
    controls.ignore("The pasted text was ignored, as no field is open.");
    page.drawNotices();
  });
  window.addEventListener("focus", () => {
    page.pause.start();
    page.focus();
    // Another window or a terminal may have changed the drafts meanwhile.
    void ask({ kind: "reload" });
  });
  if (document.hasFocus()) page.focus();
  new MutationObserver(() => controls.input || page.drawPlan()).observe(document.body, {
    attributeFilter: ["data-vscode-theme-id"],
  });
  return page;
}

let page: PlanPage | undefined;
listen((review) => {
  if (page) page.show(review);
  else page = start(new PlanPage(review));
});
void ask({ kind: "reload" });
