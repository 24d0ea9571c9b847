const KEYWORDS =
  "function\\*?|class|interface|type|enum|struct|trait|union|record|namespace|module|mod|def|fn|fun|func|macro_rules!|const|let(?: mut)?|var|val|static|#define";
const STARTS_A_USE = "return|await|new|throw|yield|else|if|while|for|switch|case|import|from|assert|go|defer|with|not";

/** Matches a line, without its indentation, that probably defines the word in one of the usual languages. */
export function definitionPattern(word: string): RegExp {
  const name = `${RegExp.escape(word)}(?![\\w$])`;
  const modifiers = `(?!(?:${STARTS_A_USE})\\b)(?:[\\w<>\\[\\],.?*&:()]+ +)*`;
  const forms = [
    `${modifiers}(?:${KEYWORDS}) +${name}`,
    // A method in Go.
    `func \\([^)]*\\) ${name}`,
    // A method or a C function, whose line opens its body.
    `${modifiers}\\*?${name}(?:<.*>)?\\((?:(?!=>|function\\b|func\\(|["'\`]).)*\\)[^=;()]*\\{$`,
    `${name} *(?::[^=]*)?=(?![=>])`,
  ];
  return new RegExp(`^(?:${forms.join("|")})`);
}
