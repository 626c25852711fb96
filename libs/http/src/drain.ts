import type { FastifyInstance } from 'fastify';

const LOOK_AGAIN_MS = 50;
/** An upload or a download that takes longer is cut off, and its caller repeats it. */
const DRAIN_MS = 10_000;

/** A closing server ends only the connections that are idle at that moment, and would wait for the rest to time out. */
export function drainOnClose(fastify: FastifyInstance): void {
  fastify.addHook('preClose', (done) => {
    const { server } = fastify;
    const timers = [
      setInterval(() => server.closeIdleConnections(), LOOK_AGAIN_MS).unref(),
      setTimeout(() => server.closeAllConnections(), DRAIN_MS).unref(),
    ];
    server.once('close', () => timers.forEach(clearTimeout));
    done();
  });
}
