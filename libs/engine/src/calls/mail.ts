import { createHash } from 'node:crypto';
import type { Handler } from '@countersign/handlers';

export interface MailServer {
  /** `smtp://user:password@host:587` or `smtps://…`. The first needs STARTTLS, unless it ends in `?requireTLS=false`. */
  url: string;
  /** The sender of a message whose task names none. */
  from: string;
}

const TIME_LIMIT_MS = 10_000;
const PARTS = ['to', 'cc', 'bcc', 'from', 'subject', 'text', 'html'];

/** Sends a mail task's message to the one server that is configured. It answers null, or why the server did not take it. */
export function mailHandler(server: MailServer): Handler {
  const url = new URL(server.url);
  const defaults = { requireTLS: true, connectionTimeout: TIME_LIMIT_MS, socketTimeout: TIME_LIMIT_MS };
  for (const [name, value] of Object.entries(defaults))
    if (!url.searchParams.has(name)) url.searchParams.set(name, String(value));

  return async ({ fields, idempotencyKey }) => {
    const { createTransport } = await import('nodemailer');
    // A model may also name this handler itself. Anything but text could tell the library to read a file or an address.
    const parts = PARTS.flatMap((name) => (typeof fields[name] === 'string' ? [[name, fields[name]]] : []));
    try {
      const { rejected } = await createTransport(url.href).sendMail({
        from: server.from,
        ...(Object.fromEntries(parts) as Record<string, string>),
        // Every attempt has the same id, by which most mail stores drop a repeat.
        messageId: `<${createHash('sha256').update(idempotencyKey).digest('hex')}@countersign.invalid>`,
      });
      return rejected.length > 0 ? `The mail server refused ${rejected.length} of the recipients.` : null;
    } catch (error) {
      const { code = 'an error', responseCode = '' } = error as { code?: string; responseCode?: number };
      return `The mail was not sent: ${code} ${responseCode}`.trim();
    }
  };
}
