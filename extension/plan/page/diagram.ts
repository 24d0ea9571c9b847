import { renderMermaidSVG } from "beautiful-mermaid";
import { element } from "./dom.ts";

/** The library reads `A-->B` as one node, so links get the spaces that it needs. */
function spaced(source: string): string {
  const isFlowchart = /^\s*(flowchart|graph)\b/.test(source);
  return isFlowchart ? source.replace(/(\w)(?=<?-{2,}[->]|-\.+-|={2,}[=>])/g, "$1 ") : source;
}

/** An SVG shown as an image can run nothing and load nothing. Throws for a diagram that cannot be drawn. */
export async function drawDiagram(source: string): Promise<HTMLImageElement> {
  const theme = getComputedStyle(document.documentElement);
  const color = (name: string): string => theme.getPropertyValue(`--vscode-${name}`).trim();
  const colors = {
    bg: color("editor-background"),
    fg: color("editor-foreground"),
    muted: color("descriptionForeground"),
    line: color("editorLineNumber-foreground"),
    border: color("editorLineNumber-foreground"),
    accent: color("textLink-foreground"),
  };
  const svg = renderMermaidSVG(spaced(source), { ...colors, transparent: true, padding: 12 });
  if (!svg.includes("<text")) throw new Error("nothing in it was understood");
  const image = element("img", "diagram");
  image.alt = source;
  image.src = `data:image/svg+xml,${encodeURIComponent(svg.replace(/^\s*@import .*$/gm, ""))}`;
  await image.decode();
  return image;
}
