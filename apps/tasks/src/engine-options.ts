import { readFile } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { AuditKeys } from '@countersign/audit';
import type { TaskSideOptions } from '@countersign/cases';
import { calendarSchema, type Handler } from '@countersign/engine';
import { z } from 'zod';
import type { Settings } from './settings.js';

const handlersSchema = z.record(
  z.string(),
  z.custom<Handler>((value) => typeof value === 'function', 'must be a function'),
  'must export its handlers by name, as its default export',
);

/** The engine's options, with the files that the settings name read and checked. */
export async function engineOptionsOf(settings: Settings): Promise<TaskSideOptions> {
  return {
    url: settings.DATABASE_URL,
    auditKeys: AuditKeys.fromFile(settings.AUDIT_KEYS_FILE),
    poolSize: settings.DATABASE_CONNECTIONS,
    callsAtOnce: settings.CALLS_AT_ONCE,
    jobsAtOnce: settings.JOBS_AT_ONCE,
    allowedHosts: settings.HTTP_ALLOWED_HOSTS,
    mail: settings.MAIL_URL === undefined ? undefined : { url: settings.MAIL_URL, from: settings.MAIL_FROM },
    historyDays: settings.HISTORY_DAYS,
    questionGroups: settings.QUESTION_GROUPS,
    scriptLimits: { timeMs: settings.SCRIPT_TIME_MS, memoryMb: settings.SCRIPT_MEMORY_MB },
    handlers: await load(
      settings.HANDLERS_MODULE,
      handlersSchema,
      async (file) => ((await import(pathToFileURL(file).href)) as { default: unknown }).default,
    ),
    calendar: await load(
      settings.CALENDAR_FILE,
      calendarSchema,
      async (file) => JSON.parse((await readFile(file, 'utf8')).trimStart()) as unknown,
    ),
  };
}

async function load<Value>(
  file: string | undefined,
  schema: z.ZodType<Value>,
  read: (file: string) => Promise<unknown>,
): Promise<Value | undefined> {
  try {
    return file === undefined ? undefined : schema.parse(await read(file));
  } catch (cause) {
    const why = cause instanceof z.ZodError ? z.prettifyError(cause) : (cause as Error).message;
    throw new Error(`Could not load ${file ?? ''}: ${why}`, { cause });
  }
}
