import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';

export const LOOPBACK = '127.0.0.1';
export const PORTS_PER_STACK = 20;

/** Below the range from which Linux and macOS give ports to outgoing connections. */
const RANDOM_PORTS = { from: 10_000, to: 32_000 };

/** The first of a stack's worth of ports that are all free. */
export async function freePortBase(): Promise<number> {
  const blocks = (RANDOM_PORTS.to - RANDOM_PORTS.from) / PORTS_PER_STACK;
  for (let attempt = 0; attempt < 100; attempt++) {
    const base = RANDOM_PORTS.from + randomInt(blocks) * PORTS_PER_STACK;
    const free = await Promise.all(Array.from({ length: PORTS_PER_STACK }, (_, i) => isPortFree(base + i)));
    if (free.every(Boolean)) return base;
  }
  throw new Error(`Found no ${PORTS_PER_STACK} free ports in a row on ${LOOPBACK}.`);
}

export async function isPortFree(port: number): Promise<boolean> {
  const server = createServer((socket) => socket.destroy());
  try {
    await once(server.listen(port, LOOPBACK), 'listening');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return false;
    throw error;
  }
  await once(server.close(), 'close');
  return true;
}

/** Throws unless something accepts connections on the port. */
export async function assertListening(port: number): Promise<void> {
  const socket = connect(port, LOOPBACK);
  await once(socket, 'connect');
  socket.destroy();
}
