import { z } from 'zod';

/** Whose tokens a service accepts. There is no default issuer: without one, it does not start. */
export const issuerSettings = {
  OIDC_ISSUER: z.url({ protocol: /^https?$/ }),
  OIDC_AUDIENCE: z.string().default('countersign'),
  /** A claim's name, or a dotted path such as `realm_access.roles`. */
  OIDC_ROLES_CLAIM: z.string().default('roles'),
};

/** How a service signs in to call another. */
export const clientSettings = {
  OIDC_CLIENT_ID: z.string(),
  OIDC_CLIENT_SECRET: z.string(),
  OIDC_CLIENT_SCOPE: z.string().optional(),
};

export type IssuerSettings = z.output<z.ZodObject<typeof issuerSettings>>;
export type ClientSettings = z.output<z.ZodObject<typeof clientSettings>>;
