import type { Command } from "commander";
import { shellWord } from "../shared/text/shell.ts";

export const SHELLS = ["bash", "zsh", "fish"] as const;
export type Shell = (typeof SHELLS)[number];

/** The completions after some typed words. `after` is a command's path, or that path and an option with fixed choices. */
interface Offer {
  after: string;
  words: string[];
}

function offersOf(command: Command, path: string): Offer[] {
  const flagsOf = (owner?: Command): string[] => owner?.options.flatMap((option) => option.long ?? []) ?? [];
  const byDefault = path === "" ? command.commands.find((child) => child.name() === "changes") : undefined;
  const words = [
    ...command.commands.map((child) => child.name()),
    ...command.registeredArguments.flatMap((argument) => argument.argChoices ?? []),
    ...flagsOf(command),
    ...flagsOf(byDefault),
    "--help",
  ];
  return [
    { after: path, words },
    ...command.options.flatMap(({ long, argChoices }) =>
      argChoices ? [{ after: `${path}/${long}`, words: argChoices }] : [],
    ),
    ...command.commands.flatMap((child) =>
      [child.name(), ...child.aliases()].flatMap((name) => offersOf(child, `${path}/${name}`)),
    ),
  ];
}

// Each script walks the typed words down the tree of offers, then adds file names where no choice is fixed.
function offerFunction(offers: Offer[]): string {
  const cases = offers.map(({ after, words }) => `    ${shellWord(after)}) echo ${shellWord(words.join(" "))} ;;`);
  return `_lookover_offer() {
  case $1 in
${cases.join("\n")}
    *) return 1 ;;
  esac
}
_lookover_words() {
  local at= word= last=
  for word in "$@"; do
    case $word in -*) ;; *) _lookover_offer "$at/$word" >/dev/null && at=$at/$word ;; esac
    last=$word
  done
  _lookover_offer "$at/$last" || _lookover_offer "$at"
}`;
}

const SCRIPTS: Record<Shell, (offers: Offer[]) => string> = {
  bash: (offers) => `${offerFunction(offers)}
_lookover() {
  COMPREPLY=($(compgen -W "$(_lookover_words "\${COMP_WORDS[@]:1:COMP_CWORD-1}")" -- "\${COMP_WORDS[COMP_CWORD]}"))
}
complete -o default -F _lookover lookover`,

  zsh: (offers) => `#compdef lookover
${offerFunction(offers)}
_lookover() {
  compadd -- $(_lookover_words "\${(@)words[2,CURRENT-1]}") || _files
}
if [[ \${funcstack[1]} == _lookover ]]; then _lookover; else compdef _lookover lookover; fi`,

  fish: (offers) => `function __lookover_offer
  switch "$argv[1]"
${offers.map(({ after, words }) => `    case ${shellWord(after)}\n      printf '%s\\n' ${words.join(" ")}`).join("\n")}
    case '*'
      return 1
  end
end
function __lookover_words
  set -l at ''
  set -l typed (commandline -opc)
  for word in $typed[2..-1]
    if not string match -q -- '-*' $word; and __lookover_offer "$at/$word" >/dev/null
      set at "$at/$word"
    end
  end
  __lookover_offer "$at/$typed[-1]"; or __lookover_offer "$at"
end
complete -c lookover -a '(__lookover_words)'
complete -c lookover -f -n '__lookover_words | string match -qv -- "-*"'`,
};

export function completionScript(program: Command, shell: Shell): string {
  return SCRIPTS[shell](offersOf(program, ""));
}
