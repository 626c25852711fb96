import { z } from 'zod';

/** One line of a person's text. PostgreSQL can store neither a NUL nor half of a surrogate pair. */
export function plainText(maxLength: number): z.ZodString {
  return z
    .string()
    .max(maxLength, `must be at most ${maxLength} characters`)
    .refine((text) => text.trim() !== '', 'must not be blank')
    .refine((text) => !/[\p{Cc}\p{Cs}]/u.test(text), 'must not contain a NUL or another control character');
}

/** Safe in a URL's path, a workflow id, a Temporal query and a log line. */
export const correlationId = z
  .string()
  .regex(
    /^[A-Za-z0-9][A-Za-z0-9._:-]{0,127}$/,
    'must be 1 to 128 letters, digits, dots, colons, hyphens or underscores, and begin with a letter or digit',
  );
