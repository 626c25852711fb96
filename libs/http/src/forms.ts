import { Refusal } from '@countersign/runtime';
import type {} from '@fastify/multipart';
import type { FastifyRequest } from 'fastify';

export interface FormLimits {
  files: number;
  bytesEach: number;
  bytes: number;
}

export interface Form {
  files: { name: string; content: Buffer }[];
  fields: object;
}

/** Reads a whole multipart form into memory. The application must have registered `@fastify/multipart`. */
export async function readForm(request: FastifyRequest, limits: FormLimits): Promise<Form> {
  if (!request.isMultipart()) throw Refusal.ofField('invalid', 'body', 'must be multipart/form-data');
  const files: Form['files'] = [];
  const fields = new Map<string, unknown>();
  let bytes = 0;
  try {
    const parts = request.parts({
      limits: { fileSize: limits.bytesEach, files: limits.files, fields: 10, fieldSize: 16_001 },
    });
    for await (const part of parts) {
      if (part.type === 'field') {
        fields.set(part.fieldname, part.value);
        continue;
      }
      const content = await part.toBuffer();
      bytes += content.length;
      if (bytes > limits.bytes) break;
      files.push({ name: part.filename, content });
    }
  } catch (error) {
    const { statusCode, message } = error as Error & { statusCode?: number };
    throw statusCode === 413 ? tooLarge(limits) : Refusal.ofField('invalid', 'body', message);
  }
  if (bytes > limits.bytes) throw tooLarge(limits);
  return { files, fields: Object.fromEntries(fields) };
}

function tooLarge({ files, bytesEach, bytes }: FormLimits): Refusal {
  const sizes = `${bytesEach / 1e6} MB each and ${bytes / 1e6} MB in all`;
  return Refusal.ofField('too-large', 'file', `an upload may have ${files} files, of ${sizes}`);
}
