import { pino } from 'pino';

/** JSON lines on standard output. Pass an error as `err`; never log names, account numbers or tokens. */
export const log = pino({
  level: process.env.COUNTERSIGN_LOG_LEVEL ?? 'info',
  timestamp: pino.stdTimeFunctions.isoTime,
  formatters: { level: (level) => ({ level }) },
  serializers: { err: loggable },
});

/** Names a failure without quoting any data: its class, and its SQLSTATE, system or gRPC code. */
export function failureCode(error: unknown): string {
  if (!(error instanceof Error)) return 'Error';
  const { code } = error as { code?: unknown };
  const kind = error.constructor.name;
  return typeof code === 'string' || typeof code === 'number' ? `${kind} ${code}` : kind;
}

/** Database errors carry the row and the parameters, and a data exception quotes the value in its message. */
function loggable(error: unknown): object {
  const type = failureCode(error);
  if (!(error instanceof Error) || / 22\w{3}$/.test(type)) return { type };
  const cause = error.cause === undefined ? undefined : loggable(error.cause);
  return { type, message: error.message, stack: error.stack, cause };
}
