import { codeToTokens, isSupportedLanguage } from "@pierre/highlights";
import dark from "@pierre/highlights/themes/dark-plus";
import light from "@pierre/highlights/themes/light-plus";
import { element, fill, isDark } from "./dom.ts";

export function highlight(code: HTMLElement, language: string): void {
  if (!isSupportedLanguage(language)) return;
  const { tokens } = codeToTokens(code.textContent, { lang: language, theme: isDark() ? dark : light });
  const spans = tokens.map((line) =>
    line.map(({ content, color = "" }) => {
      const span = element("span", "", content);
      span.style.color = color;
      return span;
    }),
  );
  fill(
    code,
    spans.flatMap((line, index) => (index === 0 ? line : ["\n", ...line])),
  );
}
