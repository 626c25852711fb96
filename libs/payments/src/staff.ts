import { Roles, hasRole, type Caller } from '@countersign/auth';

/** The bank's own people see every payment, and why it is held. Anybody else sees only their own, and never why. */
export function isStaff(caller: Caller): boolean {
  return hasRole(caller, Roles.compliance, Roles.operators, Roles.auditors);
}
