import { Refusal } from '@countersign/runtime';
import { RouteConfig } from '@nestjs/platform-fastify';
import { errorCodes, type FastifyInstance } from 'fastify';

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** The route reads its body itself, from `request.raw`, whatever its content type. It sets its own limit. */
export const TakesFile = (): MethodDecorator => RouteConfig({ takesFile: true });

/**
 * Takes JSON bodies, and others only where a route takes a file. Fastify would put U+FFFD in place of bytes that are not UTF-8, and a name
 * with a letter missing would get past screening.
 */
export function acceptBodies(fastify: FastifyInstance): void {
  const parse = fastify.getDefaultJsonParser('error', 'error');
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('*', ({ routeOptions, is404 }, _body, done) => {
    done(
      is404 || 'takesFile' in routeOptions.config ? null : new errorCodes.FST_ERR_CTP_INVALID_MEDIA_TYPE(),
    );
  });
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
