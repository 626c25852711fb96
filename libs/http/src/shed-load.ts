import { Capacity, MAX_CALLS } from '@countersign/runtime';
import type { FastifyInstance, FastifyRequest } from 'fastify';

const MAX_CONNECTIONS = 4_096;

/**
 * A request counts from when its body has arrived until its answer begins, even if its caller has gone meanwhile.
 * So neither a slow sender nor a stream holds a place, and an impatient caller cannot pile work up.
 */
export function shedLoad(fastify: FastifyInstance): void {
  const capacity = new Capacity(MAX_CALLS, 'requests in hand');
  const counted = new WeakSet<FastifyRequest>();
  fastify.server.maxConnections = MAX_CONNECTIONS;
  fastify.addHook('preHandler', (request, _reply, done) => {
    if (!request.routeOptions.url?.startsWith('/health/')) {
      capacity.enter();
      counted.add(request);
    }
    done();
  });
  fastify.addHook('onSend', (request, _reply, _payload, done) => {
    if (counted.delete(request)) capacity.leave();
    done();
  });
}
