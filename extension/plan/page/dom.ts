export type Child = Node | string | false | undefined;

/** Strings become text nodes. The page never parses markup, so nothing in a plan can become an element. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = "",
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  return fill(made, children);
}

export function fill<Parent extends HTMLElement>(parent: Parent, children: Child[]): Parent {
  parent.replaceChildren();
  for (const child of children) if (child) parent.append(child);
  return parent;
}

export function button(
  label: string,
  key: string,
  action: (click: MouseEvent) => unknown,
  className = "",
): HTMLButtonElement {
  const made = element("button", className, label, key && element("kbd", "", key));
  made.setAttribute("aria-label", label);
  made.addEventListener("click", (event) => {
    event.stopPropagation();
    // Otherwise the next Enter would press this button again.
    made.blur();
    action(event);
  });
  return made;
}

export const isDark = (): boolean => !/vscode-(high-contrast-)?light/.test(document.body.className);
