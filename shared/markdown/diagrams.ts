import type { StyledTextRun } from "mermaid";

const TIME_LIMIT_MS = 10_000;

export interface Remarks {
  /** What Mermaid says that the picture lacks. */
  notes: string[];
  /** It may lack more than looks, so the source belongs beside it. */
  incomplete: boolean;
}

export interface Pictures {
  text: Remarks & { rows: readonly (readonly StyledTextRun[])[] };
  /** `page` is the background that it needs, where the editor's will not do. */
  svg: Remarks & { svg: string; width: number; height: number; page?: "light" | "dark" };
}

export interface DiagramRequest<Format extends keyof Pictures = keyof Pictures> {
  format: Format;
  source: string;
  /** Columns or pixels. The picture may still be wider. */
  width: number;
  dark?: boolean;
}

export type Drawing<Picture> = { picture: Picture; reason?: undefined } | { picture?: undefined; reason: string };

/** Whether a fence with this info string holds a diagram. */
export const isDiagram = (info: string): boolean => /^\s*mermaid(\s|$)/i.test(info);

export const whyNotDrawn = (reason: string): string => `This diagram is shown as its source. ${reason}`;

/** Draws diagrams one at a time in a worker, so that none can freeze a surface. The worker ends when it is idle. */
export class DiagramDrawer {
  private worker: Worker | undefined;
  private deadline: ReturnType<typeof setTimeout> | undefined;
  private last: Promise<unknown> = Promise.resolve();

  /** `startWorker` runs diagram-worker.ts. */
  constructor(
    private readonly startWorker: () => Worker,
    private readonly timeLimitMs = TIME_LIMIT_MS,
  ) {}

  draw<Format extends keyof Pictures>(request: DiagramRequest<Format>): Promise<Drawing<Pictures[Format]>> {
    const drawing = this.last
      .then(() => this.ask<Pictures[Format]>(request))
      .catch((error: unknown) => ({ reason: `Mermaid did not start: ${error}` }));
    this.last = drawing;
    return drawing;
  }

  private ask<Picture>(request: DiagramRequest): Promise<Drawing<Picture>> {
    return new Promise((resolve) => {
      const stop = (reason: string): void => {
        this.worker?.terminate();
        this.worker = undefined;
        resolve({ reason });
      };
      clearTimeout(this.deadline);
      this.deadline = setTimeout(() => stop("Drawing it takes too long."), this.timeLimitMs);
      this.worker ??= this.startWorker();
      this.worker.onmessage = ({ data }) => resolve(data);
      this.worker.onerror = ({ message }) => stop(`Mermaid failed: ${message}`);
      this.worker.postMessage(request);
    });
  }
}
