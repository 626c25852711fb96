import type { Token } from '@countersign/bpmn';

/** A token, with `part` empty, or a piece of one of its lists. Null for a token that has gone. */
export interface TokenRow {
  id: number;
  part: string;
  token: unknown;
}

type Holder = Record<string, unknown>;

/** The lists that grow with a multi-instance, each under the member of the token that holds it, if one does. */
const LISTS = [
  ['loop', 'items'],
  ['loop', 'gathered'],
  ['process', 'doneBy'],
  ['process', 'sagas'],
  ['', 'compensable'],
] as const;
const PIECE = 16;

/** The rows in which a token differs from what it was. In its own row, each list is only a length. */
export function rowsOf(id: number, token: Token | null, before: Token | undefined): TokenRow[] {
  if (!token) return [{ id, part: '', token: null }];
  const [now, was] = [takeApart(token), before && takeApart(before)];
  const rows: TokenRow[] = isSame(now.head, was?.head) ? [] : [{ id, part: '', token: now.head }];
  for (const [name, list] of now.lists) {
    const old = was?.lists.get(name) ?? [];
    for (let start = 0; list !== old && start < list.length; start += PIECE) {
      const piece = list.slice(start, start + PIECE);
      if (piece.some((item, at) => item !== old[start + at]))
        rows.push({ id, part: `${name} ${start}`, token: piece });
    }
  }
  return rows;
}

/** The token after these rows of it. */
export function tokenOf(rows: TokenRow[], before: Token | undefined): Token | null {
  const was = before && takeApart(before);
  const own = rows.find(({ part }) => part === '');
  const head = (own ? own.token : was?.head) as Holder | null | undefined;
  if (!head) return null;
  for (const [member, name] of LISTS) {
    const holder = (member ? head[member] : head) as Holder | undefined;
    const length = holder?.[name];
    if (!holder || typeof length !== 'number') continue;
    const old = was?.lists.get(name) ?? [];
    const pieces = rows.filter(({ part }) => part.startsWith(`${name} `));
    const list = pieces.length === 0 && old.length === length ? old : [...old];
    for (const { part, token: piece } of pieces) {
      const start = Number(part.slice(name.length));
      for (const [at, item] of (piece as unknown[]).entries()) list[start + at] = item;
    }
    list.length = length;
    holder[name] = list;
  }
  return head as unknown as Token;
}

function takeApart(token: Token): { head: Holder; lists: Map<string, unknown[]> } {
  const head: Holder = { ...token };
  const lists = new Map<string, unknown[]>();
  for (const [member, name] of LISTS) {
    const list = ((member ? head[member] : head) as Holder | undefined)?.[name];
    if (!Array.isArray(list)) continue;
    lists.set(name, list);
    if (member) head[member] = { ...(head[member] as Holder), [name]: list.length };
    else head[name] = list.length;
  }
  return { head, lists };
}

/** As JSON has it, where a member that is undefined is absent. What the two share is not looked into. */
function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b || Array.isArray(a) !== Array.isArray(b))
    return false;
  const [left, right] = [a, b].map((side) => Object.entries(side).filter(([, value]) => value !== undefined));
  return (
    left?.length === right?.length &&
    !!left?.every(([name, value]) => Object.hasOwn(b, name) && isSame(value, (b as Holder)[name]))
  );
}
