import { pino, type DestinationStream, type Logger } from 'pino';
import { Refusal } from './refusal.js';

/** The values of the field `alert`, which marks a line that an operator must act on. */
export const ALERTS = [
  'message-parked',
  'decision-refused',
  'conflicting-decision',
  'dead-letter',
  'trigger-failed',
  'audit-trail',
];

/** How a service's traces and metrics follow its log. A command has neither, and loads nothing for them. */
export const logListeners: { fields?: () => object; alert?: (kind: string) => void } = {};

/** A URL's password, a bearer token and a JWT, in a line of JSON. No match runs past the end of a string. */
const SECRETS =
  /(?<=:\/\/[^\s"/:]{0,200}:)(?:[^\s"\\/]|\\.)+(?=@)|(?<=Bearer )[\w.~+/-]{16,}=*|\beyJ[\w-]+\.[\w-]+\.[\w-]*/g;

/** JSON lines on standard output. Pass an error as `err`; never log names, account numbers or tokens. */
export const log = createLog(process.env.COUNTERSIGN_LOG_LEVEL ?? 'info');

export function createLog(threshold: string, destination?: DestinationStream): Logger {
  return pino(
    {
      level: threshold,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      serializers: { err: loggable },
      mixin(fields: { alert?: string }) {
        if (fields.alert) logListeners.alert?.(fields.alert);
        return logListeners.fields?.() ?? {};
      },
      // Our own lines hold no secrets, but a library's error may quote one.
      hooks: { streamWrite: (line) => line.replace(SECRETS, '[hidden]') },
    },
    destination,
  );
}

/** Names a failure without quoting any data: its class, and its SQLSTATE, system or gRPC code. */
export function failureCode(error: unknown): string {
  if (!(error instanceof Error)) return 'Error';
  const { code } = error as { code?: unknown };
  const kind = error.constructor.name;
  return typeof code === 'string' || typeof code === 'number' ? `${kind} ${code}` : kind;
}

/**
 * Database errors carry the row and the parameters. A data exception, a syntax error and the refusal of a request
 * quote what they were given in their message.
 */
function loggable(error: unknown): object {
  const type = failureCode(error);
  if (error instanceof Refusal && !['unavailable', 'overloaded', 'unsupported'].includes(error.kind))
    return { type, kind: error.kind, fields: error.problems.map(({ field }) => field) };
  if (!(error instanceof Error) || /^SyntaxError| 22\w{3}$/.test(type)) return { type };
  const cause = error.cause === undefined ? undefined : loggable(error.cause);
  return { type, message: error.message, stack: error.stack, cause };
}
