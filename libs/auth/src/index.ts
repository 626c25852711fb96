export { Roles, hasRole, refuseAuditors, requireAccess, type Access, type Caller } from './caller.js';
export { discoverLazily } from './discovery.js';
export { ServiceTokens, type TokenSource } from './service-tokens.js';
export { clientSettings, issuerSettings } from './settings.js';
export { TokenVerifier } from './token-verifier.js';
