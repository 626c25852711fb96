import { Refusal } from '@countersign/runtime';

/** Who is acting. It comes from the token alone, never from a field of the request. */
export interface Caller {
  readonly subject: string;
  /** For display only. */
  readonly name?: string | undefined;
  /** Roles and groups alike. */
  readonly roles: readonly string[];
  readonly expiresAt?: Date;
}

export const Roles = {
  payments: 'payments',
  compliance: 'compliance',
  supervisors: 'compliance-supervisors',
  modellers: 'modellers',
  operators: 'operators',
  auditors: 'auditors',
  /** Declare a saga, and serve its steps. */
  sagaWorkers: 'saga-workers',
  /** Reads `/metrics`, and nothing else. */
  monitoring: 'monitoring',
  /** Held by Countersign's own services. */
  seam: 'seam',
  domains: 'domains',
} as const;

/** Who may call an operation: holders of any of these roles, or anybody with a valid token. */
export type Access = readonly string[] | 'signed-in';

export function hasRole(caller: Caller, ...anyOf: readonly string[]): boolean {
  return anyOf.some((role) => caller.roles.includes(role));
}

/** Auditors read everything, so an operation that does not name them is a change. */
export function requireAccess(caller: Caller, access: Access): void {
  if (access === 'signed-in') return;
  if (!hasRole(caller, ...access))
    throw new Refusal(
      'forbidden',
      `This needs one of these roles: ${access.join(', ') || 'none is allowed'}.`,
    );
  if (!access.includes(Roles.auditors)) refuseAuditors(caller);
}

export function refuseAuditors(caller: Caller): void {
  if (hasRole(caller, Roles.auditors))
    throw new Refusal('forbidden', 'Auditors change nothing, whatever other roles they hold.');
}
