// Moves that can carry the cursor from one file of the stream into another.
import type { FileView } from "../layout/file-view.ts";
import type { Step } from "../layout/stream-window.ts";
import type { Viewer } from "./viewer.ts";

/** A selection of lines stays in its file. */
const mayLeave = (fileView: FileView): boolean => fileView.selectionStart === undefined;

/** Loads what a move of this many rows could bring on to the screen. */
async function prepare(viewer: Viewer, fileView: FileView, rows: number): Promise<void> {
  const { top, overhang } = fileView.viewport;
  const step = rows > 0 ? 1 : -1;
  const ownRows = step > 0 ? fileView.leastRows - top - viewer.height : top - overhang;
  if (ownRows > Math.abs(rows) + viewer.height) return;
  if (step < 0) viewer.openUpwards();
  await viewer.neighbours.cover(fileView, step, Math.abs(rows) + viewer.height);
}

/** Puts the cursor on the item that is nearest to a row of the screen. */
function moveToRow(viewer: Viewer, active: FileView, row: number, withinFile: boolean): void {
  const { margin } = active.viewport;
  const stops = viewer.window
    .visible(active)
    .filter(({ fileView, index }) => (fileView === active || !withinFile) && fileView.isStop(index));
  const inside = stops.filter(({ y, height }) => y + height > margin && y < viewer.height - margin);
  const nearest = (some: typeof stops) => some.find(({ y, height }) => y + height > row) ?? some.at(-1);
  const stop = nearest(inside) ?? nearest(stops);
  if (stop) viewer.activate(stop.fileView, stop.index, stop.y);
  else if (active.viewport.isPastEnd) active.moveTo(active.edge(1));
  else if (active.viewport.overhang) active.moveTo(active.edge(-1));
  else if (active.isBelowIntro) active.cursor = active.edge(-1);
}

export async function stepLine(viewer: Viewer, fileView: FileView, step: Step): Promise<void> {
  const { viewport } = fileView;
  // An intro has no line for the cursor, so the keys scroll it.
  const isAtStart = fileView.cursor === fileView.edge(-1) && viewer.pathBeside(fileView.path, -1) === undefined;
  if (step > 0 ? fileView.isBelowIntro : isAtStart) return void viewport.scroll(step);
  if (fileView.step(step) || !mayLeave(fileView)) return;
  await prepare(viewer, fileView, step);
  const [next] = viewer.window.beyond(fileView, step);
  if (!next || viewer.fileView !== fileView) return;
  const index = next.edge(step > 0 ? -1 : 1);
  const shown = viewer.window.visible(fileView).find((item) => item.fileView === next && item.index === index);
  viewer.activate(next, index, shown?.y ?? (step > 0 ? viewer.height : -1));
  next.moveTo(index);
}

/** A page ends at the file's first or last line. From there, the next goes on through the stream. */
export async function turnPage(viewer: Viewer, fileView: FileView, step: Step): Promise<void> {
  const { viewport } = fileView;
  if (fileView.isBelowIntro) return scrollRows(viewer, fileView, step * (viewer.height - viewport.margin));
  const leaves = fileView.cursor === fileView.edge(step) && mayLeave(fileView);
  const rows = step * Math.max(1, viewer.height - viewport.margin);
  if (leaves) await prepare(viewer, fileView, rows);
  if (viewer.fileView !== fileView) return;
  const [row, toEdge] = [viewport.rowOf(fileView.cursor) ?? 0, fileView.rowsToEdge(step, Math.abs(rows))];
  if (!leaves && toEdge < Math.abs(rows)) return fileView.moveTo(fileView.edge(step));
  if (viewport.scroll(rows)) moveToRow(viewer, fileView, row, !leaves);
  else if (leaves) await stepLine(viewer, fileView, step);
  else fileView.moveTo(fileView.edge(step));
}

/** Scrolls, and takes the cursor along when it would leave the screen. */
export async function scrollRows(viewer: Viewer, fileView: FileView, rows: number): Promise<void> {
  await prepare(viewer, fileView, rows);
  if (viewer.fileView !== fileView || !fileView.viewport.scroll(rows)) return;
  const row = fileView.viewport.rowOf(fileView.cursor) ?? (rows > 0 ? 0 : viewer.height);
  moveToRow(viewer, fileView, row, !mayLeave(fileView));
}
