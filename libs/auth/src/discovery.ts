import * as oidc from 'openid-client';

/** Reads the issuer's metadata when first needed, and again after a failure, so services start in any order. */
export function discoverLazily(
  issuer: string,
  clientId: string,
  authentication?: oidc.ClientAuth,
): () => Promise<oidc.Configuration> {
  const url = new URL(issuer);
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- marked so only to stand out; the operator chose http
  const execute = url.protocol === 'http:' ? [oidc.allowInsecureRequests] : [];
  let discovered: Promise<oidc.Configuration> | undefined;
  return () =>
    (discovered ??= oidc
      .discovery(url, clientId, undefined, authentication, { execute, timeout: 5 })
      .catch((error: unknown) => {
        discovered = undefined;
        throw error;
      }));
}
