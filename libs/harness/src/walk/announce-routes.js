// Loaded into a service before its own code. Prints each route as its router takes it.
import { subscribe } from 'node:diagnostics_channel';

subscribe('fastify.initialization', ({ fastify }) => {
  fastify.addHook('onRoute', ({ method, url }) => {
    for (const one of [method].flat()) console.log(`route: ${one} ${url}`);
  });
});
