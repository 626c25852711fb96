import { FILE_LIMITS } from '@countersign/iso20022';
import { Refusal } from '@countersign/runtime';
import type { Multipart } from '@fastify/multipart';
import type { FastifyRequest } from 'fastify';

type Bytes = AsyncIterable<Uint8Array>;

/** The reader refuses a file that is too long, so the form's parser must not cut it short first. */
const FORM_LIMITS = { fileSize: Infinity, parts: 2, fieldSize: 1 };

/** Hands `read` the request's body, or the one file in its form, as it arrives. It throws if either is cut off. */
export async function uploadedFile<Result>(
  request: FastifyRequest,
  read: (bytes: Bytes, name?: string) => Promise<Result>,
): Promise<Result> {
  if (Number(request.headers['content-length']) > FILE_LIMITS.bytes)
    throw Refusal.ofField('too-large', 'body', `must be at most ${FILE_LIMITS.bytes} bytes`);
  try {
    // A reader that stops early must not close the connection, or the sender would never hear why.
    if (!request.isMultipart()) return await read(request.raw.iterator({ destroyOnReturn: false }));
    const parts = request.parts({ limits: FORM_LIMITS });
    const first = await parts.next().catch(refuseForm);
    if (first.done || first.value.type !== 'file') throw notOneFile();
    return await read(toTheFormsEnd(first.value.file, parts), first.value.filename || undefined);
  } finally {
    request.raw.unpipe().resume();
  }
}

async function* toTheFormsEnd(file: Bytes, rest: AsyncIterator<Multipart>): Bytes {
  try {
    yield* file;
    if ((await rest.next()).done) return;
  } catch (error) {
    refuseForm(error);
  }
  throw notOneFile();
}

function refuseForm(error: unknown): never {
  throw Refusal.ofField('invalid', 'body', `is not a whole form: ${(error as Error).message}`);
}

function notOneFile(): Refusal {
  return Refusal.ofField('invalid', 'body', 'must be a file, or a form with one file and nothing else');
}
