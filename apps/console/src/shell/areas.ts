import { holds, type Person } from '../session/person.js';
import type { Area, Section } from '../area.js';

export const AREAS = Object.values(
  import.meta.glob<Area>('../*/area.ts', { eager: true, import: 'default' }),
).sort((one, other) => one.order - other.order);

export function sectionsFor(person: Person): Section[] {
  return AREAS.flatMap(({ sections }) => sections).filter(({ roles }) => !roles || holds(person, ...roles));
}
