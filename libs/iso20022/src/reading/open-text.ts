import { pipeline } from 'node:stream';
import { DecodeStream } from 'encoding-sniffer';
import { z } from 'zod';
import { FILE_LIMITS, FileRefusal } from './payment-file.js';

const BLOCK_BYTES = 2 ** 16;

const OTHER_FORMATS: [start: string, format: string][] = [
  ['PK\x03\x04', 'a ZIP archive or an Excel workbook. Unpack it, or save the sheet as CSV'],
  ['\xd0\xcf\x11\xe0', 'an Excel workbook. Save the sheet as CSV'],
  ['\x1f\x8b', 'compressed with gzip. Unpack it'],
  ['%PDF', 'a PDF document. Send pain.001 or CSV'],
];

export const encodingName = z.string().transform((label, context) => {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    context.addIssue('must name an encoding, such as "windows-1252"');
    return z.NEVER;
  }
});

export interface FileText {
  isXml: boolean;
  /** In pieces of a bounded size, however the bytes arrived. The first holds the whole of any header. */
  text: AsyncGenerator<string>;
  /** Lets go of the source. */
  close: () => Promise<unknown>;
}

export async function openText(
  bytes: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  encoding?: string,
): Promise<FileText> {
  const pieces = decode(inBlocks(bytes), encoding);
  const { value: opening } = await pieces.next();
  if (!opening) throw FileRefusal.malformed('The file is empty.');
  const text = (async function* () {
    yield opening;
    yield* pieces;
  })();
  return { isXml: opening.trimStart().startsWith('<'), text, close: () => pieces.return() };
}

async function* inBlocks(
  bytes: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): AsyncGenerator<Buffer, void> {
  let block = Buffer.allocUnsafe(BLOCK_BYTES);
  let filled = 0;
  let total = 0;
  let count = 0;
  const checked = (bytes: Buffer) => {
    const other =
      count++ === 0 && OTHER_FORMATS.find(([mark]) => bytes.toString('latin1', 0, mark.length) === mark);
    if (other) throw FileRefusal.malformed(`The file is ${other[1]}.`);
    return bytes;
  };
  for await (const chunk of bytes) {
    total += chunk.length;
    if (total > FILE_LIMITS.bytes) throw FileRefusal.malformed('The file is larger than 1 GiB. Split it.');
    for (let taken = 0; taken < chunk.length;) {
      const part = chunk.subarray(taken, taken + BLOCK_BYTES - filled);
      block.set(part, filled);
      taken += part.length;
      filled += part.length;
      if (filled < BLOCK_BYTES) break;
      yield checked(block);
      block = Buffer.allocUnsafe(BLOCK_BYTES);
      filled = 0;
    }
  }
  if (filled > 0) yield checked(block.subarray(0, filled));
}

/** A name with a letter missing might pass screening, and to reject only such payments would invite a second sending of all. */
async function* decode(blocks: AsyncIterable<Buffer>, userEncoding?: string): AsyncGenerator<string, void> {
  const pieces = pipeline(
    blocks,
    new DecodeStream({ userEncoding, defaultEncoding: 'utf-8' }),
    () => undefined,
  );
  let line = 1;
  for await (const piece of pieces as AsyncIterable<string>) {
    const lostAt = piece.search(/[\0\uFFFD]/);
    line += (lostAt < 0 ? piece : piece.slice(0, lostAt)).split('\n').length - 1;
    if (lostAt >= 0) {
      throw FileRefusal.malformed(
        `Line ${line} is not valid ${userEncoding ?? 'UTF-8'}, or has lost a character. Save the file in UTF-8 (in Excel, as "CSV UTF-8"), or name its encoding, as with --encoding windows-1252.`,
      );
    }
    yield piece;
  }
}
