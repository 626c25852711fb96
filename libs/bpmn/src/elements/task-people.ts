import type { Expression } from '../expressions/expression.js';
import type { Scope } from '../expressions/library.js';
import { toText } from '../expressions/values.js';
import { splitList, type Reader } from '../reading/reader.js';
import type { XmlElement } from '../reading/xml.js';
import type { Task } from '../stepper/task.js';

type People = Pick<Task, 'assignee' | 'owner' | 'candidateUsers' | 'candidateGroups'>;

/** Whom a task is for: by the vendors' attributes, or by BPMN's own `humanPerformer` and `potentialOwner`. */
export function readPeople(xml: XmlElement, reader: Reader): (scope: Scope) => People {
  const [assigned, owner, listedUsers, listedGroups] = [
    'assignee',
    'owner',
    'candidateUsers',
    'candidateGroups',
  ].map((attribute) => reader.attribute(xml, `vendor:${attribute}`));
  const assignee = assigned ?? reader.expression(xml, formalText(xml.child('humanPerformer')));
  const [users, groups] = [[listedUsers], [listedGroups]];
  for (const role of xml.children('potentialOwner')) {
    for (const { kind, name } of principalsIn(role))
      (kind === 'user' ? users : groups).push(reader.expression(role, name));
  }
  return (scope) => ({
    assignee: assignee?.text(scope) || null,
    owner: owner?.text(scope) || null,
    candidateUsers: users.flatMap((expression) => names(expression, scope)),
    candidateGroups: groups.flatMap((expression) => names(expression, scope)),
  });
}

/** A role's list of `user(name)` and `group(name)`. A bare name is a group's. */
export function principalsIn(role: XmlElement): { kind: string; name: string }[] {
  return (formalText(role)?.match(/(?:[$#]\{[^{}]*\}|[^,])+/g) ?? []).map((entry) => {
    const [, kind = 'group', name = entry] = /^(user|group)\((.*)\)$/s.exec(entry.trim()) ?? [];
    return { kind, name: name.trim() };
  });
}

function formalText(role: XmlElement | undefined): string | undefined {
  return role?.child('resourceAssignmentExpression')?.child('formalExpression')?.text;
}

function names(expression: Expression | undefined, scope: Scope): string[] {
  const value = expression?.evaluate(scope) ?? null;
  return Array.isArray(value) ? value.map(toText) : splitList(toText(value));
}
