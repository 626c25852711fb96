// The sign-in provider of a local stack, as a process of its own.
import { serveSignIn } from '@countersign/local-stack';
import { port, readEnvironment } from '@countersign/runtime';
import { z } from 'zod';

const { DATA, PORT_BASE } = readEnvironment(z.object({ DATA: z.string(), PORT_BASE: port }));
await serveSignIn(DATA, PORT_BASE);
