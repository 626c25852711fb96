import type { Resource } from '@countersign/engine';
import { readForm } from '@countersign/http';
import multipart from '@fastify/multipart';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyRequest } from 'fastify';

const LIMITS = { files: 100, bytesEach: 5_000_000, bytes: 20_000_000 };

export async function acceptUploads(app: NestFastifyApplication): Promise<void> {
  await app.register(multipart);
}

export async function readUpload(
  request: FastifyRequest,
): Promise<{ resources: Resource[]; fields: object }> {
  const { files, fields } = await readForm(request, LIMITS);
  return { resources: files, fields };
}
