import { Refusal } from '@countersign/runtime';
import type { FastifyInstance } from 'fastify';

const utf8 = new TextDecoder('utf-8', { fatal: true });

/**
 * Takes JSON bodies and no others. Fastify would put U+FFFD in place of bytes that are not UTF-8, and a name
 * with a letter missing would get past screening.
 */
export function acceptJsonBodies(fastify: FastifyInstance): void {
  const parse = fastify.getDefaultJsonParser('error', 'error');
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser<Buffer>('application/json', { parseAs: 'buffer' }, (request, bytes, done) => {
    let text: string;
    try {
      text = utf8.decode(bytes);
    } catch {
      done(Refusal.ofField('invalid', 'body', 'must be encoded in UTF-8'));
      return;
    }
    // Many clients name a content type on every request, also on one that has no body.
    if (text === '') done(null);
    else void parse(request, text, done);
  });
}
