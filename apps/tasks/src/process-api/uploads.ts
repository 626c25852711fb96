import type { Resource } from '@countersign/engine';
import { Refusal } from '@countersign/runtime';
import multipart from '@fastify/multipart';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyRequest } from 'fastify';

const LIMITS = { fileSize: 5_000_000, files: 100, fields: 10, fieldSize: 16_001 };
const MAX_TOTAL_BYTES = 20_000_000;

export async function acceptUploads(app: NestFastifyApplication): Promise<void> {
  await app.register(multipart, { limits: LIMITS });
}

export async function readUpload(
  request: FastifyRequest,
): Promise<{ resources: Resource[]; fields: object }> {
  if (!request.isMultipart()) throw Refusal.ofField('invalid', 'body', 'must be multipart/form-data');
  const resources: Resource[] = [];
  const fields = new Map<string, unknown>();
  let bytes = 0;
  try {
    for await (const part of request.parts()) {
      if (part.type === 'field') {
        fields.set(part.fieldname, part.value);
        continue;
      }
      const content = await part.toBuffer();
      bytes += content.length;
      if (bytes > MAX_TOTAL_BYTES) break;
      resources.push({ name: part.filename, content });
    }
  } catch (error) {
    const { statusCode, message } = error as Error & { statusCode?: number };
    throw statusCode === 413 ? tooLarge() : Refusal.ofField('invalid', 'body', message);
  }
  if (bytes > MAX_TOTAL_BYTES) throw tooLarge();
  return { resources, fields: Object.fromEntries(fields) };
}

function tooLarge(): Refusal {
  return Refusal.ofField('too-large', 'file', 'an upload may have 100 files, of 5 MB each and 20 MB in all');
}
