import { Refusal, log, plainText } from '@countersign/runtime';
import { createRemoteJWKSet, errors, jwtVerify, type JWTPayload, type JWTVerifyGetKey } from 'jose';
import { LRUCache } from 'lru-cache';
import type { Caller } from './caller.js';
import { discoverLazily } from './discovery.js';
import type { IssuerSettings } from './settings.js';

const ALGORITHMS = [
  'RS256',
  'RS384',
  'RS512',
  'PS256',
  'PS384',
  'PS512',
  'ES256',
  'ES384',
  'EdDSA',
  'Ed25519',
];
/** A token is checked again this often, so one whose key was withdrawn stops working. */
const REMEMBER_MS = 60_000;
const subject = plainText(255);

/** Checks bearer tokens against the issuer's published keys. */
export class TokenVerifier {
  private readonly verified = new LRUCache<string, Caller & { expiresAt: Date }>({
    max: 10_000,
    ttl: REMEMBER_MS,
  });
  private readonly discover: ReturnType<typeof discoverLazily>;
  private keys: JWTVerifyGetKey | undefined;

  constructor(private readonly settings: IssuerSettings) {
    this.discover = discoverLazily(settings.OIDC_ISSUER, settings.OIDC_AUDIENCE);
  }

  /** Takes the value of an Authorization header. Throws a `Refusal`. */
  async authenticate(authorization: string | undefined): Promise<Caller> {
    const known = this.verified.get(authorization ?? '');
    if (known && known.expiresAt.getTime() > Date.now()) return known;

    const token = /^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1];
    if (authorization === undefined || token === undefined) {
      throw new Refusal('unauthenticated', 'Send a token, as "Authorization: Bearer TOKEN".');
    }
    const claims = await this.verify(token);
    const sub = subject.safeParse(claims.sub);
    if (!sub.success) throw new Refusal('unauthenticated', 'The token has no usable subject.');
    const caller = {
      subject: sub.data,
      name: subject.safeParse(claims.name ?? claims.preferred_username).data,
      roles: rolesIn(claims, this.settings.OIDC_ROLES_CLAIM),
      expiresAt: new Date((claims.exp ?? 0) * 1000),
    };
    this.verified.set(authorization, caller);
    return caller;
  }

  private async verify(token: string): Promise<JWTPayload> {
    try {
      const { payload } = await jwtVerify(token, (...args) => this.keyFor(...args), {
        issuer: this.settings.OIDC_ISSUER,
        audience: this.settings.OIDC_AUDIENCE,
        algorithms: ALGORITHMS,
        requiredClaims: ['exp', 'sub'],
      });
      return payload;
    } catch (error) {
      if (error instanceof Refusal) throw error;
      throw new Refusal('unauthenticated', `The token is not valid: ${(error as Error).message}.`);
    }
  }

  private async keyFor(...args: Parameters<JWTVerifyGetKey>): Promise<Awaited<ReturnType<JWTVerifyGetKey>>> {
    try {
      this.keys ??= createRemoteJWKSet(new URL((await this.discover()).serverMetadata().jwks_uri ?? ''));
      return await this.keys(...args);
    } catch (err) {
      if (err instanceof errors.JWKSNoMatchingKey || err instanceof errors.JWKSMultipleMatchingKeys)
        throw err;
      log.warn({ err }, 'the keys of the sign-in provider could not be fetched');
      throw new Refusal(
        'unavailable',
        'The token could not be checked: the sign-in provider does not answer.',
      );
    }
  }
}

function rolesIn(claims: JWTPayload, claim: string): string[] {
  const value =
    claims[claim] ??
    claim.split('.').reduce<unknown>((parent, key) => (parent as JWTPayload | undefined)?.[key], claims);
  if (typeof value === 'string') return value.split(' ');
  return Array.isArray(value) ? value.filter((role) => typeof role === 'string') : [];
}
