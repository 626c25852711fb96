import { createPrivateKey, randomUUID } from 'node:crypto';
import { SignJWT } from 'jose/jwt/sign';
import { AUDIENCE, ROLES_CLAIM, TOKEN_LIFETIME_S, rolesOf } from './users.js';

export const TOKEN_KEY = { alg: 'RS256', kid: 'demo' };

/** An access token such as the sign-in provider issues. Whoever can read its key needs no browser to get one. */
export async function signToken(issuer: string, keyPem: string, subject: string): Promise<string> {
  return new SignJWT({ [ROLES_CLAIM]: rolesOf(subject) })
    .setProtectedHeader({ ...TOKEN_KEY, typ: 'at+jwt' })
    .setJti(randomUUID())
    .setIssuer(issuer)
    .setAudience(AUDIENCE)
    .setSubject(subject)
    .setIssuedAt()
    .setExpirationTime(`${TOKEN_LIFETIME_S}s`)
    .sign(createPrivateKey(keyPem));
}
