import { describeBytes, LIMITS } from "../../../shared/limits.ts";
import type { BinarySide, FileDiff } from "../../../shared/protocol/index.ts";
import { type Content, isOnDisk } from "../../files/content.ts";
import type { Row } from "../../sources/common/rows.ts";
import type { Source } from "../../sources/common/source.ts";

const IMAGES = /\.(png|jpe?g|gif|webp|bmp|tiff?|avif|heic)$/i;

async function dimensionsOf(bytes: Buffer | undefined): Promise<Pick<BinarySide, "width" | "height">> {
  // A file that is no image after all still has its size.
  const found = bytes && (await new Bun.Image(bytes).metadata().catch(() => undefined));
  return found ? { width: found.width, height: found.height } : {};
}

async function measure(source: Source, content: Content | undefined, path: string): Promise<BinarySide | undefined> {
  if (!content) return undefined;
  const isImage = IMAGES.test(path);
  const bytes = isOnDisk(content) && !isImage ? undefined : await source.read(content);
  return { bytes: isOnDisk(content) ? content.size : bytes?.length, ...(isImage && (await dimensionsOf(bytes))) };
}

/** Both sizes of a binary file, and an image's dimensions. Nothing in a patch, which has no bytes. */
export async function sizesOf(source: Source, row: Row): Promise<FileDiff["sizes"]> {
  if (row.hunks !== undefined) return undefined;
  const [old, now] = await Promise.all([
    measure(source, row.old, row.oldPath ?? row.path),
    measure(source, row.new, row.path),
  ]);
  const looksSame = old?.bytes !== now?.bytes && describeBytes(old?.bytes ?? 0) === describeBytes(now?.bytes ?? 0);
  const words = ({ bytes, width, height }: BinarySide): string => {
    if (bytes === undefined) return `over ${describeBytes(LIMITS.messageBytes)}`;
    return `${width ? `${width}×${height}, ` : ""}${looksSame ? `${bytes} bytes` : describeBytes(bytes)}`;
  };
  return { old, new: now, text: [old, now].flatMap((side) => (side ? words(side) : [])).join(" → ") };
}
