import { EVERYBODY, type Who } from '../walk/callers.js';
import type { Request } from '../walk/operation.js';
import type { Ids, Kind } from '../walk/things.js';

/** These are let in, and everybody else is kept out. */
export interface Rule {
  who: readonly Who[];
  /** The real thing that it is tried on. Without one, a path's parameters are made up. */
  on?: Kind;
  request?: ((ids: Ids) => Request) | undefined;
  /** The id that an answer must hold to count as showing the thing. */
  shows?: string;
  /** Each success needs a new thing. */
  spends?: boolean;
}

/** By `METHOD /path` or `Service.Method`. */
export type Table = Record<string, Rule | Rule[] | typeof NO_TOKEN>;

export const NO_TOKEN = 'needs no token';

/** Decided by role, before anything is looked up. A body is needed only if it is checked first. */
export const only = (who: readonly Who[], body?: object): Rule => ({ who, request: () => ({ body }) });

/** Any valid token, for an operation that has nothing to keep from anybody. */
export const ANYBODY = only(EVERYBODY);

/** Those who may get a success, and the others 403 or 404. */
export const may = (on: Kind, who: readonly Who[], request?: Rule['request']): Rule => ({ on, who, request });

/** The same, for a change after which the thing is of no more use. */
export const spend = (...rule: Parameters<typeof may>): Rule => ({ ...may(...rule), spends: true });

/** Those who may find this id in the answer, and the others do not. */
export const find = (shows: string, ...rule: Parameters<typeof may>): Rule => ({ ...may(...rule), shows });

export const sending = (body: unknown) => (): Request => ({ body });
