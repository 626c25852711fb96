import { useState, type ReactNode } from 'react';
import { Pager } from './toolbar.js';

export const PAGE_SIZE = 25;

/** Paging by cursors, which only lead forward, so the way back is remembered. It starts again when `list` changes. */
export function useKeyset<Cursor = string>(list: string) {
  const [way, setWay] = useState({ list, cursors: [] as Cursor[] });
  const cursors = way.list === list ? way.cursors : [];
  const start = cursors.length * PAGE_SIZE;

  function pager({ items, next }: { items: unknown[]; next?: Cursor }, hint?: string): ReactNode {
    return (
      <Pager
        hint={hint}
        summary={`${start + 1}–${start + items.length}`}
        onPrevious={start > 0 ? () => setWay({ list, cursors: cursors.slice(0, -1) }) : undefined}
        onNext={next === undefined ? undefined : () => setWay({ list, cursors: [...cursors, next] })}
      />
    );
  }
  return { page: { after: cursors.at(-1), limit: PAGE_SIZE }, pager };
}
