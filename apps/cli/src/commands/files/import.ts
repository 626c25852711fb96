import { basename } from 'node:path';
import { Readable } from 'node:stream';
import type { PaymentFile } from '@countersign/client';
import { openFile } from '../../input/read-file.js';
import { Progress } from '../../output/progress.js';
import { despiteOutages } from '../../system/despite-outages.js';
import { clientOf } from '../../system/system.js';
import { checkPaymentFile } from './check-payment-file.js';
import { followFile, type FollowOptions } from './follow-file.js';

interface ImportOptions extends FollowOptions {
  check?: boolean;
  reference?: string;
  encoding?: string;
}

export default async function importFile(options: ImportOptions, path: string): Promise<void> {
  if (options.check) return checkPaymentFile(options, path);
  const { files } = await clientOf(options);
  const progress = new Progress();
  const name = path === '-' ? undefined : basename(path);

  async function send(): Promise<PaymentFile> {
    const bytes = counted(await openFile(path), progress);
    return files.send(Readable.toWeb(Readable.from(bytes)) as ReadableStream<Uint8Array>, {
      name,
      reference: options.reference,
      encoding: options.encoding,
    });
  }
  // Standard input can be read only once.
  const file = await (path === '-' ? send() : despiteOutages(send, progress));
  await followFile(options, files, file, progress);
}

async function* counted(bytes: AsyncIterable<Buffer>, progress: Progress): AsyncGenerator<Buffer> {
  let sent = 0;
  for await (const piece of bytes) {
    sent += piece.length;
    progress.show(`Sending: ${(sent / 1e6).toFixed(1)} MB`);
    yield piece;
  }
}
