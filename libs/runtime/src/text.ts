import { z } from 'zod';

/** One line of a person's text. PostgreSQL can store neither a NUL nor half of a surrogate pair. */
export function plainText(maxLength: number): z.ZodString {
  return z
    .string()
    .max(maxLength, `must be at most ${maxLength} characters`)
    .refine((text) => text.trim() !== '', 'must not be blank')
    .refine((text) => !/[\p{Cc}\p{Cs}]/u.test(text), 'must not contain a NUL or another control character');
}
