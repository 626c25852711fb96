import { createPrivateKey, generateKeyPairSync } from 'node:crypto';
import { Roles } from '@countersign/auth';
import type { StackAccess } from '@countersign/local-stack';
import { SignJWT, UnsecuredJWT, decodeJwt, decodeProtectedHeader, type JWTPayload } from 'jose';

const ROLES = {
  /** Owns the account, the payment and the file that the table's rules are tried on. */
  payer: [Roles.payments],
  otherPayer: [Roles.payments],
  officer: [Roles.compliance],
  supervisor: [Roles.compliance, Roles.supervisors],
  modeller: [Roles.modellers],
  operator: [Roles.operators],
  auditor: [Roles.auditors],
  sagaWorker: [Roles.sagaWorkers],
  externalWorker: ['external-workers'],
  monitoring: [Roles.monitoring],
  seam: [Roles.seam],
  domains: [Roles.domains],
  /** In the group that the tried model names. */
  clerk: ['clerks'],
  stranger: [],
};

export type Who = keyof typeof ROLES;
export const EVERYBODY = Object.keys(ROLES) as Who[];
export const ROLES_TRIED: string[] = Object.values(ROLES).flat();

export interface Tokens {
  of: Record<Who, string>;
  /** An auditor changes nothing, whatever other roles they hold. */
  auditorWithEveryRole: string;
  /** Each claims every role but the auditors', so only its fault can be why it is refused. */
  bad: Record<string, string | undefined>;
}

export async function signTokens(stack: StackAccess): Promise<Tokens> {
  const sample = await stack.token('client');
  const header = decodeProtectedHeader(sample) as { alg: string };
  const key = createPrivateKey(stack.secrets.tokenKey);
  const claims = { ...decodeJwt(sample), roles: ROLES_TRIED.filter((role) => role !== Roles.auditors) };
  const sign = (changes: JWTPayload, by = key) =>
    new SignJWT({ ...claims, ...changes }).setProtectedHeader(header).sign(by);

  const each = EVERYBODY.map(async (who) => [
    who,
    await sign({ sub: who === 'payer' ? 'client' : who, roles: ROLES[who] }),
  ]);
  return {
    of: Object.fromEntries(await Promise.all(each)) as Tokens['of'],
    auditorWithEveryRole: await sign({ sub: 'auditor', roles: ROLES_TRIED }),
    bad: {
      none: undefined,
      expired: await sign({ exp: Math.floor(Date.now() / 1000) - 1 }),
      'another audience': await sign({ aud: 'another' }),
      'another issuer': await sign({ iss: 'https://another.example' }),
      'another key': await sign({}, generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey),
      unsigned: new UnsecuredJWT(claims).encode(),
    },
  };
}
