import { z } from 'zod';

/** One line of a person's text. PostgreSQL can store neither a NUL nor half of a surrogate pair. */
export function plainText(maxLength: number): z.ZodString {
  return z
    .string()
    .max(maxLength, `must be at most ${maxLength} characters`)
    .refine((text) => /[^\s\p{Default_Ignorable_Code_Point}]/u.test(text), 'must not be blank')
    .refine(
      (text) => !/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}]/u.test(text),
      'must not contain a NUL, a line break or another control character',
    )
    .refine(
      (text) => !text.includes('\uFFFD'),
      'has lost a character to a wrong encoding (U+FFFD); send it in UTF-8',
    );
}

/** ASCII, so that two ids that look the same are the same. It must also fit a URL's path and a Temporal query. */
export const correlationId = z
  .string()
  .regex(
    /^(?!\.\.?$| |.* $)[ !#-[\]-~]{1,128}$/,
    'must be 1 to 128 printable ASCII characters other than " and \\, with no space at either end',
  );
