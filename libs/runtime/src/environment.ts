import { z } from 'zod';
import { sayRequired } from './refusal.js';

const PREFIX = 'COUNTERSIGN_';

/** Reads the `COUNTERSIGN_*` variables, whose names the schema gives without that prefix. Empty means unset. */
export function readEnvironment<Schema extends z.ZodType>(
  schema: Schema,
  environment = process.env,
): z.output<Schema> {
  const ours = Object.entries(environment)
    .filter(([name, value]) => name.startsWith(PREFIX) && value !== '')
    .map(([name, value]) => [name.slice(PREFIX.length), value]);
  const parsed = schema.safeParse(Object.fromEntries(ours), { error: sayRequired });
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map((issue) => `${PREFIX}${String(issue.path[0])}: ${issue.message}`);
  throw new Error(`The configuration is not valid. ${problems.join('; ')}`);
}

export const port = z.string().transform(Number).pipe(z.int().min(0).max(65_535));

export const commaList = z.string().transform((text) =>
  text
    .split(',')
    .map((item) => item.trim())
    .filter((item) => item !== ''),
);

/** What every service is told; spread it into the service's own schema. */
export const serviceSettings = {
  DATABASE_URL: z.url({ protocol: /^postgres(ql)?$/ }),
  HOST: z.string().default('127.0.0.1'),
  HTTP_PORT: port,
  GRPC_PORT: port,
};
