import { isAscii, isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { FILE_LIMITS, FileRefusal, quote } from './payment-file.js';

const BLOCK_BYTES = 2 ** 16;

const OTHER_FORMATS: [RegExp, string][] = [
  [/^PK\x03\x04/, 'a ZIP archive or an Excel workbook. Unpack it, or save the sheet as CSV'],
  [/^\xd0\xcf\x11\xe0/, 'an Excel workbook. Save the sheet as CSV'],
  [/^\x1f\x8b/, 'compressed with gzip. Unpack it'],
  [/^%PDF/, 'a PDF document. Send pain.001 or CSV'],
];

export interface FileText {
  isXml: boolean;
  /** In pieces that do not depend on how the bytes arrived. The first holds the whole of any header. */
  text: AsyncGenerator<string>;
  /** Lets go of the source. */
  close: () => Promise<unknown>;
}

export async function openText(bytes: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): Promise<FileText> {
  const blocks = inBlocks(bytes);
  const close = () => blocks.return();
  try {
    const { value: head } = await blocks.next();
    if (!head) throw FileRefusal.malformed('The file is empty.');
    const start = head.toString('latin1');
    const other = OTHER_FORMATS.find(([signature]) => signature.test(start));
    if (other) throw FileRefusal.malformed(`The file is ${other[1]}.`);

    const marked = markedEncoding(start);
    const opening = iconv.decode(head, marked ?? 'utf-8').trimStart();
    const isXml = opening.startsWith('<');
    const encoding = marked ?? (isXml ? declaredEncoding(opening) : undefined);
    const all = (async function* () {
      yield head;
      yield* blocks;
    })();
    return { isXml, text: encoding ? decode(all, encoding) : decodeUnmarked(all), close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function* inBlocks(
  bytes: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): AsyncGenerator<Buffer, void> {
  let block = Buffer.allocUnsafe(BLOCK_BYTES);
  let filled = 0;
  let total = 0;
  for await (const chunk of bytes) {
    total += chunk.length;
    if (total > FILE_LIMITS.bytes) throw FileRefusal.malformed('The file is larger than 1 GiB. Split it.');
    for (let taken = 0; taken < chunk.length;) {
      const part = chunk.subarray(taken, taken + BLOCK_BYTES - filled);
      block.set(part, filled);
      taken += part.length;
      filled += part.length;
      if (filled < BLOCK_BYTES) break;
      yield block;
      block = Buffer.allocUnsafe(BLOCK_BYTES);
      filled = 0;
    }
  }
  if (filled > 0) yield block.subarray(0, filled);
}

/** By the byte-order mark, or the zero bytes that UTF-16 gives ASCII. */
function markedEncoding(start: string): string | undefined {
  if (start.startsWith('\xef\xbb\xbf')) return 'utf-8';
  if (/^(\xff\xfe|[^\0]\0)/.test(start)) return 'utf-16le';
  return /^(\xfe\xff|\0[^\0])/.test(start) ? 'utf-16be' : undefined;
}

function declaredEncoding(xml: string): string {
  const label = /^<\?xml[^>]{0,100}?encoding\s*=\s*["']([^"']*)/.exec(xml)?.[1] ?? 'utf-8';
  // Some producers declare the encoding of their own strings, and then write UTF-8.
  if (/^utf-?16/i.test(label)) return 'utf-8';
  if (
    /^(utf-?8|(us-)?ascii|iso|latin|windows|cp|gb|big5|shift|euc|koi8)/i.test(label) &&
    iconv.encodingExists(label)
  ) {
    return label;
  }
  throw FileRefusal.malformed(`The file declares the unknown encoding ${quote(label)}. Send it in UTF-8.`);
}

async function* decode(blocks: AsyncIterable<Buffer>, encoding: string): AsyncGenerator<string> {
  const decoder = iconv.getDecoder(encoding);
  for await (const block of blocks) yield decoder.write(block);
  yield decoder.end() ?? '';
}

/** Excel's plain "CSV" is Windows-1252 and says so nowhere. The first character beyond ASCII tells it from UTF-8. */
async function* decodeUnmarked(blocks: AsyncGenerator<Buffer>): AsyncGenerator<string> {
  for await (const block of blocks) {
    if (isAscii(block)) {
      yield block.toString('latin1');
      continue;
    }
    const next = await blocks.next();
    const ahead = next.done ? block : Buffer.concat([block, next.value]);
    const first = ahead.findIndex((byte) => byte > 0x7f);
    const rest = (async function* () {
      yield ahead;
      yield* blocks;
    })();
    const utf8 = [2, 3, 4].some((length) => isUtf8(ahead.subarray(first, first + length)));
    yield* utf8 ? decode(rest, 'utf-8') : decodeWestern(rest);
  }
}

/** A name read in the wrong code page would pass screening unrecognised. */
async function* decodeWestern(blocks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  for await (const text of decode(blocks, 'windows-1252')) {
    const garbled = /[^\0-\x7f\xa0]{4,}|Ã[¡-¿]/.exec(text);
    if (garbled) {
      throw FileRefusal.malformed(
        `The file is neither UTF-8 nor Windows-1252, in which it would read ${quote(garbled[0])}. Save it as "CSV UTF-8".`,
      );
    }
    yield text;
  }
}
