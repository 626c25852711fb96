import { decodeJwt } from 'jose';

export interface Person {
  /** Whom the services take this person for: the access token's subject. */
  subject: string;
  name: string;
  /** For display only. The services decide what a person may do. */
  roles: string[];
}

export function personOf(accessToken: string, rolesClaim: string, name?: string): Person {
  const claims = decodeJwt(accessToken);
  if (!claims.sub) throw new Error('The sign-in provider issued an access token with no subject.');
  const claimed =
    claims[rolesClaim] ??
    rolesClaim
      .split('.')
      .reduce<unknown>((parent, key) => (parent as Record<string, unknown> | undefined)?.[key], claims);
  const roles = typeof claimed === 'string' ? claimed.split(' ') : claimed;
  return {
    subject: claims.sub,
    name: name ?? claims.sub,
    roles: Array.isArray(roles) ? roles.map(String) : [],
  };
}

export const Roles = {
  payments: 'payments',
  compliance: 'compliance',
  supervisors: 'compliance-supervisors',
  modellers: 'modellers',
  operators: 'operators',
  auditors: 'auditors',
} as const;

export function holds({ roles }: Person, ...anyOf: string[]): boolean {
  return anyOf.some((role) => roles.includes(role));
}
