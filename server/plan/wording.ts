// What a plan's words say about the files that they name. Pure. English is read in full; of some other languages, only
// the usual headings, verbs of change and negations.
import { CELL } from "./passages.ts";

/** Stands for a file's name in a sentence. */
export const NAME = "\ue002";

/**
 * - `create`, `remove`: the plan makes the very thing, or deletes or moves it.
 * - `change`: it changes the very thing.
 * - `within`: it changes something inside. For a file that is a change; for a folder it says little.
 * - `listed`: it lists the name with no verb, which for a file that does not exist yet means "create".
 * - `mention`: anything else, doubts included.
 * - `spare`: it says to leave the file, or some part of it, alone.
 * - `excluded`: it lists the file under a heading such as "Not changed", or among its files with "if needed".
 */
export type Intent = "create" | "remove" | "change" | "within" | "listed" | "mention" | "spare" | "excluded";

/** What a heading or label announces: a list of files that change, steps of work, or text that plans no change. */
export type Section = "files" | "steps" | "background" | "undecided" | "spared";

/** Alternatives divided by `|`, as whole words. Scripts that write no spaces go in `unspaced`. */
const words = (spaced: string, unspaced = "(?!)"): string =>
  `(?:(?<![\\p{sc=Latin}\\p{sc=Cyrillic}_-])(?:${spaced})(?![\\p{sc=Latin}\\p{sc=Cyrillic}_-])|${unspaced})`;
const pattern = (source: string): RegExp => new RegExp(source, "iu");

const CREATE = words("create|new|créer|crear|criar|erstellen|создать", "新增|新建|创建|新規|作成|생성");
const REMOVE = words("delete|remove|drop|move|rename|supprimer|eliminar|remover|удалить", "删除|削除|삭제");
const CHANGE = `(?:${CREATE}|${REMOVE}|${words(
  "add|adapt|adjust|append|bump|change|clean up|convert|declare|define|document|edit|expand|export|expose|extend|" +
    "extract|fix|implement|improve|inject|insert|introduce|make|migrate|modify|patch|refactor|register|replace|" +
    "restructure|revise|rework|rewrite|set|simplify|split|strip|swap|switch|tweak|update|upgrade|wire|wrap|write|" +
    "ajouter|modifier|mettre à jour|agregar|añadir|modificar|actualizar|adicionar|atualizar|alterar|ändern|" +
    "hinzufügen|добавить|изменить|обновить",
  "修改|添加|增加|更新|扩展|重写|重构|改为|追加|変更|修正|수정|추가|변경",
)})`;
const CHANGED = words("modified|changed|updated|added|created|deleted|removed|renamed|moved|rewritten|extended|edited");
const REFERS = words(
  "see|like|as in|per|from|using|uses?|reuses?|via|by|with|against|same as|similar|based on|mirror\\w*|match\\w*|" +
    "follow(?:s|ing)?(?! files?)|patterns?|import(?:ed|ing)?|runs?|reads?|calls?|copy|links?|points?|references?|" +
    "defined|already|instead of|verify|check|review|inspect|audit|test that|that|which|when|where|because|since|so",
  "参考|参照|参见|复用|使用|调用|참고",
);

const SPARING = pattern(
  words(
    "(?:not|never|without|\\w+n['’]t|no need to) (?:be |need to |to )?(?:touch|chang|edit|modif|updat)\\w*|" +
      "no (?:\\w+ )?(?:changes?|edits?|modifications?)|unchanged|untouched|unmodified|as[- ](?:it )?is|out of scope|" +
      "leave .{0,80}alone|sin cambios|sem alterações|inchangée?s?|unverändert|без изменений|ne pas|no (?:tocar|modificar)|não|nicht|не",
    "不(?:需要?|用|要|做|再)?(?:修改|改|动|变)|无需|変更(?:なし|しない|不要)|(?:수정|변경) ?(?:없|하지|불필요)",
  ),
);
const DOUBT = pattern(
  words(
    "(?:if|as|where|when|only if) (?:\\w+ ){0,2}(?:needed|necessary|required|applicable|any)|optional(?:ly)?|maybe|" +
      "perhaps|possibly|potentially|probably|likely|might|may|could|consider|alternatively|later|follow-up|future|tbd",
    "必要时|可选|可能|如需|后续|必要に応じ|필요 ?시",
  ),
);
const NEGATION = pattern(words("not|never|\\w+n['’]t|no|avoid|rather than|instead of|without"));

/** The first that fits a heading decides. */
const SECTIONS: [Section, RegExp][] = [
  ["spared", pattern(`${SPARING.source}|${words("non-?goals?|not (?:in scope|doing)|hors scope", "非目标|不做")}`)],
  [
    "undecided",
    pattern(
      `^${words("future|later|deferred|follow-?ups?|optional|alternatives?|rejected|open questions?|option [b-z2-9]", "后续|可选")}|` +
        `\\(${words("future|later|deferred|optional|rejected")}|${words("considered")}$`,
    ),
  ],
  [
    "files",
    pattern(
      `^(?:\\p{L}+ ){0,2}files? (?:\\p{L}+ ){0,2}(?:${CHANGE}|${CHANGED}|${words("changes|touch(?:ed)?|affected")})|` +
        `^(?:${CHANGED}|${words("new|affected|touched|target")}).{0,16}${words("files?")}|` +
        `^(?:${CHANGE}|${CHANGED})\\W*$|^${words("(?:file|code|proposed|required|planned|summary of)? ?changes")}|` +
        `^(?:files?|文件)$|^files?${CELL}.*${words("changes?|actions?")}|${words("changes?|actions?")}${CELL}files?|` +
        `(?:archivos|arquivos|fichiers) [aà] |(?:修改|变更|改动|涉及|新增|変更|수정|변경).{0,4}(?:文件|ファイル|파일)|文件(?:变更|改动|清单)`,
    ),
  ],
  [
    "background",
    pattern(
      `^(?:key |manual |automated |root |relevant |related )?${words(
        "context[eo]?|background|current(?:ly)?|existing (?!tests? to)\\w+|problems?|cause|findings|discoveries|analysis|research|" +
          "investigation|v[eé]rifica\\p{L}+|verify$|validation$|references?|risks?|how to test|manual test\\w*|sources?$|" +
          "citations|(?:success|acceptance) criteria|prerequisites|assumptions|rollback|why|already|what exists|reuse\\w*",
        "背景|现状|問題|问题|验证|验收|风险|参考|検証|배경|검증",
      )}|${words("to (?:read|reuse|follow)|(?:for |files? )reference|read-only|(?:read|inspected|reviewed)$")}`,
    ),
  ],
  [
    "steps",
    pattern(
      `^${CHANGE}|${words("steps?|phases?|tasks?|impl[eé]ment\\p{L}*|changes?|modifications?|approach|solution", "步骤|实施|实现|改动|実装|구현")}`,
    ),
  ],
];

export function sectionOf(heading: string): Section | undefined {
  const title = heading.slice(0, 200).replace(/^[^\p{L}]+|[\s:：]+$/gu, "");
  return SECTIONS.find(([, fits]) => fits.test(title))?.[0];
}

/** Other names of the same list, as in "update A, B and C". */
const EARLIER_NAMES = pattern(`(?:${NAME}(?: ?\\([^()]*\\))?(?:[\\s,、+&/→]|->|${words("and|et|y", "和|与")})+)+$`);
const LATER_NAMES = pattern(`^(?:(?:[\\s,、+&/→]|->|${words("and")})+${NAME})+`);
const FILE_LABEL = pattern(
  `^[^\\p{L}]*${words("(?:target |test )?files?(?:\\(s\\))?|path|location|where|tests?|fichiers?|archivos?|arquivos?|datei|файлы?", "文件|ファイル|파일")}\\s*[:：]\\s*$`,
);
/** A verb is an order at the start of a clause. Elsewhere "update" and "change" are as often nouns. */
const ORDER = new RegExp(
  `(?:^[^\\p{L}]*|[:：,，—–(\\[${CELL}]\\s*|\\s-\\s|${words("and|then|also|will|['’]ll|must|should|needs? to|to|we|first|finally|step \\d+")} |(?=[^\\p{sc=Latin}\\s]))(${CHANGE})`,
  "giu",
);
const ANY_ORDER = pattern(ORDER.source);
const STARTS_WITH_CHANGE = pattern(`^[^\\p{L}]*(?:${CHANGE}|${CHANGED})`);
const DIRECT_OBJECT = pattern(`^[^\\p{L}${NAME}]*(?:(?:[\\p{L}-]+[ :：]+){0,4}|\\p{L}{1,6})$`);
const PLACE = pattern(
  `${words("in|inside|within|into|to|at|under|from|dans|en|em|в")} (?:the |a |new |existing |both |all )*$`,
);
const PREPOSITION = pattern(words("in|inside|within|into|to|at|under|of|for|on|as|after|before"));
const OPENS_WITH_PLACE = pattern(`^[^\\p{L}]*${words("in|inside|within|dans|en|em|в", "在")} ?(?:the )?$`);
/** "Use it in A" changes A. "Use the helper in A" may only say where the helper is. */
const USES_IT_IN = pattern(`${words("use|call|import|test|cover|show|handle")} (?:it|them) in $`);
/** Among steps, "In A, show the limit" is an order whatever its verb; "In A, the limit shows" is not. */
const OPENS_AS_ORDER = pattern(
  `^[,:] (?!${REFERS}|${words("we|it|there|this|each|all|note|keep|confirm|find|look")})[a-z]+ (?:an?|the|each|every|all) `,
);
const EDITS = pattern(`^${words("update|change|fix|edit|modify|split|convert|refactor|rewrite")}`);
const TAKES_FROM = pattern(`^${words("remove|delete|drop|move|extract|export|strip")}`);
const PUTS_INTO = pattern(`^${words("add|append|move|extract|rename|export|write|migrate|convert")}`);
const SAID_TO_CHANGE = pattern(
  `^ ?(?:${words("changes|gets|gains|needs|becomes")}|(?:will|must|should) (?:also )?(?:be ${CHANGED}|${CHANGE})|[(\\[](?:${CHANGE}|${CHANGED}))`,
);
const CHOICE_BEFORE = pattern(`${words("or|either|e\\.g\\.?|such as|for example", "或|例如")}[ ,]*(?:\\p{L}+ ){0,3}$`);
const CHOICE_AFTER = pattern(`^(?: \\(new\\))?[ ,(]*${words("or", "或")}`);
const [CREATES, REMOVES, REFERENCE] = [pattern(CREATE), pattern(REMOVE), pattern(REFERS)];
/** In "remove the A import" and "add A to B", A is what another file says, and need not change itself. */
const IS_CONTENT = pattern(
  `^ (?:${words("imports?|references?|entry|entries|usages?|links?|calls?|setup|dependency")}|${words("to|into|from")} (?:the )?${NAME})`,
);

/** Where a name stands. */
export interface Setting {
  /** The clause up to the name, and from it on. */
  before: string;
  after: string;
  /** The clause opens a heading, or a line of other text. */
  opens?: "heading" | "line";
  section?: Section;
  /** The passage that follows. */
  following: string;
}

/** What the last order before a name does to it, if the name is that order's object or the place of its work. */
function ordered(before: string, after: string): Intent | undefined {
  const order = [...before.matchAll(ORDER)].at(-1);
  if (!order?.[1] || NEGATION.test(before.slice(0, order.index + 1))) return undefined;
  const verb = order[1];
  const between = before.slice(order.index + order[0].length);
  const place = PLACE.exec(between);
  const object = between.slice(0, place?.index);
  if (REFERENCE.test(object) || NEGATION.test(object)) return undefined;
  if (!place) {
    if (DIRECT_OBJECT.test(object) && !PREPOSITION.test(object)) {
      const movesIt = /^(move|rename)$/i.test(verb) && /^ (in)?to /.test(after);
      if (IS_CONTENT.test(after) && !movesIt && !EDITS.test(verb)) return "listed";
      return CREATES.test(verb) ? "create" : REMOVES.test(verb) ? "remove" : "change";
    }
    return /[(:—–] ?$/.test(object) && !object.includes(NAME) && !PREPOSITION.test(object) ? "within" : undefined;
  }
  if (/^create$/i.test(verb) && object.includes(NAME)) return "mention";
  if (/^from/i.test(place[0])) return TAKES_FROM.test(verb) ? "within" : undefined;
  if (/^to/i.test(place[0]) && !PUTS_INTO.test(verb)) return undefined;
  // In "update X to use the helper in Y", Y is only where the helper is.
  return / to /.test(object) && !/^to/i.test(place[0]) && !PUTS_INTO.test(verb) ? undefined : "within";
}

export function intentOf(setting: Setting): Intent {
  const { opens, section, following } = setting;
  const before = setting.before.replace(/^\w{0,2}\d[\w.]{0,4}[.)] /, "").replace(EARLIER_NAMES, "");
  const after = setting.after.replace(LATER_NAMES, "");
  // Past a colon or dash, "unchanged" and "optional" may be about a detail of the change, unless they come at once.
  const near = before + NAME + (/^[^\p{L}]*(?:[^\s,，]+\s*){0,4}/u.exec(after)?.[0] ?? "");
  const detailed = STARTS_WITH_CHANGE.test(after);
  const leads = !/\p{L}/u.test(before);
  if (section === "spared" && leads) return "excluded";
  if (section === "spared" || SPARING.test(detailed ? before : near)) return "spare";
  if (!/\p{L}/u.test(after) && /^no changes? (is |are )?(needed|required)/i.test(following)) return "spare";
  if (section === "background" || section === "undecided") return "mention";
  const hedged = DOUBT.test(before.replace(/\b(an?|add) optional/gi, "")) || (!detailed && DOUBT.test(near));
  if (/\b(if|as) (needed|necessary)/i.test(after)) return section === "files" && leads ? "excluded" : "mention";
  if (hedged || /[?？]\s*$/.test(after)) return "mention";
  if (CHOICE_BEFORE.test(before) || CHOICE_AFTER.test(after)) return "mention";

  const order = ordered(before, after);
  if (order) return order;
  if (OPENS_WITH_PLACE.test(before)) {
    const introduces = /^[^\p{L}]*(\([^)]*\))?[:：]\s*$/u.test(after);
    const works = section ? introduces || OPENS_AS_ORDER.test(after) : introduces && STARTS_WITH_CHANGE.test(following);
    return works || ANY_ORDER.test(after) ? "within" : "mention";
  }
  if (FILE_LABEL.test(before) || (USES_IT_IN.test(before) && !NEGATION.test(before))) return "within";
  if (REFERENCE.test(before)) return "mention";
  if (leads && SAID_TO_CHANGE.test(after)) return "change";
  // A name that heads its line, alone or after a short label: "A: add a limit", "Cache (A)", "Cache | A | new".
  const labelled = !before.includes(NAME) && before.length < 60 && new RegExp(`[(（:：—–${CELL}-]\\s*$`).test(before);
  if (!opens || !(leads || labelled || opens === "heading")) return "mention";
  if (leads && opens === "line" && /^ \p{Ll}/u.test(after)) return "mention";
  const description = after.replace(/^\s*\([^)]*\)/, "");
  if (REFERENCE.exec(description.replace(/^[^\p{L}]+/u, "").split(" ")[0] ?? "") && section !== "files")
    return "mention";
  if (section === "files" && (leads || opens === "heading" || before.endsWith(CELL))) return "within";
  if (STARTS_WITH_CHANGE.test(description)) return "within";
  if (opens === "heading" && (leads || labelled || / in $/.test(before)) && section === "steps") return "within";
  if (!/\p{L}/u.test(description) && STARTS_WITH_CHANGE.test(following)) return "within";
  if (leads && section === "steps") return "within";
  return "listed";
}

const MARKED_AS_CHANGING = pattern(`(?:#|//|←|<-|[(\\[—])\\s*(?:${CHANGE}|${CHANGED})`);

/** The intent of a name that opens a line of code: an entry of a drawn tree, or the comment that heads a listing. */
export function intentInCode(rest: string, section: Section | undefined): Intent {
  if (section === "spared" || SPARING.test(rest)) return "spare";
  if (section === "background" || section === "undecided" || DOUBT.test(rest)) return "mention";
  return MARKED_AS_CHANGING.test(rest) ? "within" : "listed";
}
