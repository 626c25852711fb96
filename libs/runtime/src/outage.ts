import { Refusal } from './refusal.js';

const SYSTEM = /^(ECONN|EPIPE|ETIMEDOUT|EHOSTUNREACH|ENETUNREACH|ENOTFOUND|EAI_AGAIN)/;
/** A lost connection, a lack of resources, a server that is stopping, starting or read-only, and contention. */
const SQLSTATE = /^(08|53|57|58|40|25006|25P03|55P03)/;
/** DEADLINE_EXCEEDED, RESOURCE_EXHAUSTED and UNAVAILABLE. */
const GRPC = [4, 8, 14];
/** `pg` gives these no code. */
const PG =
  /^(Connection terminated|timeout exceeded when trying to connect|timeout expired|Client (has encountered a conn|was closed))/;

/** Whether something could not be reached, as opposed to a defect: the caller should try again. */
export function isOutage(error: unknown): boolean {
  // A proxy also says "unsupported" while it has no route, so that is no verdict on the request either.
  if (error instanceof Refusal) return ['unavailable', 'overloaded', 'unsupported'].includes(error.kind);
  if (typeof error !== 'object' || error === null) return false;
  const { code, message = '', cause } = error as Partial<Error> & { code?: unknown };
  if (typeof code === 'string' && (SYSTEM.test(code) || SQLSTATE.test(code))) return true;
  if (typeof code === 'number' && GRPC.includes(code)) return true;
  return PG.test(message) || isOutage(cause);
}
