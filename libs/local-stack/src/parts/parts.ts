import { kafka } from './kafka.js';
import type { Part, PartName } from './part.js';
import { postgres } from './postgres.js';
import { payments, signIn, tasks } from './services.js';
import { temporal } from './temporal.js';

/** Each part comes after those that it waits for. */
export const PARTS: Record<PartName, Part> = { postgres, temporal, kafka, signIn, tasks, payments };
