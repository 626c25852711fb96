import { StreamableFile } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';

/** What a person writes, over any number of lines. */
export const prose = (length: number) =>
  z
    .string()
    .max(length)
    .regex(/\S/, 'must not be blank')
    .regex(/^[^\0\p{Cs}]*$/u, 'must be text');

/** What a person uploaded. Whatever it claims to be, a browser saves it and does not show it. */
export function asDownload(
  reply: FastifyReply,
  { name, content }: { name: string; content: Buffer },
): StreamableFile {
  reply.headers({
    'x-content-type-options': 'nosniff',
    'content-security-policy': "sandbox; default-src 'none'",
  });
  const encoded = encodeURIComponent(name).replace(
    /['()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16)}`,
  );
  return new StreamableFile(content, {
    type: 'application/octet-stream',
    disposition: `attachment; filename*=UTF-8''${encoded}`,
  });
}
