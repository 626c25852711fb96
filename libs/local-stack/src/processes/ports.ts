import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer, type Server } from 'node:net';

export const LOOPBACK = '127.0.0.1';
export const PORTS_PER_STACK = 20;

/** Below the range from which Linux and macOS give ports to outgoing connections. */
const RANDOM_PORTS = { from: 10_000, to: 32_000 };

/**
 * The first of a stack's worth of ports that are all free. The port after them is held for as long as this process
 * lives, so that nobody else is given the same ones before they are in use.
 */
export async function freePortBase(): Promise<number> {
  const stride = PORTS_PER_STACK + 1;
  const blocks = Math.floor((RANDOM_PORTS.to - RANDOM_PORTS.from) / stride);
  for (let attempt = 0; attempt < 100; attempt++) {
    const base = RANDOM_PORTS.from + randomInt(blocks) * stride;
    if (!(await hold(base + PORTS_PER_STACK))?.unref()) continue;
    const free = await Promise.all(Array.from({ length: PORTS_PER_STACK }, (_, i) => isPortFree(base + i)));
    if (free.every(Boolean)) return base;
  }
  throw new Error(`Found no ${PORTS_PER_STACK} free ports in a row on ${LOOPBACK}.`);
}

export async function isPortFree(port: number): Promise<boolean> {
  const server = await hold(port);
  if (server) await once(server.close(), 'close');
  return server !== undefined;
}

async function hold(port: number): Promise<Server | undefined> {
  const server = createServer((socket) => socket.destroy());
  try {
    await once(server.listen(port, LOOPBACK), 'listening');
    return server;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return undefined;
    throw error;
  }
}

/** Throws unless something accepts connections on the port. */
export async function assertListening(port: number): Promise<void> {
  const socket = connect(port, LOOPBACK);
  await once(socket, 'connect');
  socket.destroy();
}
