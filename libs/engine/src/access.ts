import { Roles, hasRole, type Caller } from '@countersign/auth';
import { Denial, notAllowed, type WhyNot } from './denial.js';

/** How a person or a group is named in `instances.involved` and in the inbox. */
export const principal = {
  user: (name: string): string => `u:${name}`,
  group: (name: string): string => `g:${name}`,
  assignee: (name: string): string => `a:${name}`,
  /** Has the tasks that name no assignee and no candidate. */
  nobody: 'n:',
};

export function principalsOf({ subject, roles }: Caller): string[] {
  return [principal.user(subject), ...roles.map(principal.group)];
}

/** What a caller sees by role. Anybody also sees the instances that they are involved in. */
export function sightOf(caller: Caller): { reviews: boolean; others: boolean } {
  const everything = hasRole(caller, Roles.auditors, Roles.operators, Roles.supervisors);
  return {
    reviews: everything || hasRole(caller, Roles.compliance),
    others: everything || hasRole(caller, Roles.modellers),
  };
}

export function maySee(caller: Caller, instance: { review: object | null; involved: string[] }): boolean {
  const { reviews, others } = sightOf(caller);
  return (
    (instance.review ? reviews : others) ||
    principalsOf(caller).some((name) => instance.involved.includes(name))
  );
}

/** `maySee` in SQL, about the instance `i`. */
export function visibleTo(caller: Caller, bind: (value: string[]) => string): string {
  const { reviews, others } = sightOf(caller);
  if (reviews && others) return 'true';
  const byRole = reviews ? 'i.review IS NOT NULL OR' : others ? 'i.review IS NULL OR' : '';
  return `(${byRole} i.involved && ${bind(principalsOf(caller))})`;
}

export function whyReadOnly(caller: Caller): WhyNot | undefined {
  return hasRole(caller, Roles.auditors)
    ? { code: 'read-only', message: 'Auditors change nothing.' }
    : undefined;
}

export function requireWriter(caller: Caller): void {
  const whyNot = whyReadOnly(caller);
  if (whyNot) throw new Denial(whyNot);
}

export function requireRole(caller: Caller, toDo: string, ...anyOf: string[]): void {
  requireWriter(caller);
  if (!hasRole(caller, ...anyOf)) throw notAllowed(`Only ${anyOf.join(' or ')} may ${toDo}.`);
}
