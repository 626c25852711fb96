const SYSTEM = /^(ECONN|EPIPE|ETIMEDOUT|EHOSTUNREACH|ENETUNREACH|ENOTFOUND|EAI_AGAIN)/;
/** Connection exceptions, insufficient resources, and a server that is shutting down or starting. */
const SQLSTATE = /^(08|53|57P)/;
/** DEADLINE_EXCEEDED, RESOURCE_EXHAUSTED and UNAVAILABLE. */
const GRPC = [4, 8, 14];
/** `pg` gives these no code. */
const PG = /^(Connection terminated|timeout exceeded when trying to connect|Client has encountered a conn)/;

/** Whether something could not be reached, as opposed to a defect: the caller should try again. */
export function isOutage(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  const { code } = error as { code?: unknown };
  if (typeof code === 'string' && (SYSTEM.test(code) || SQLSTATE.test(code))) return true;
  if (typeof code === 'number' && GRPC.includes(code)) return true;
  return PG.test(error.message) || isOutage(error.cause);
}
