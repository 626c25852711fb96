import { useHotkeys } from '@mantine/hooks';

/** The keys that work on every page with a list. They wait while somebody types, or has a dialog or a menu open. */
export function useListKeys(): void {
  const keys: Record<string, () => HTMLElement | null | undefined> = {
    ArrowDown: () => rowAt(1),
    j: () => rowAt(1),
    ArrowUp: () => rowAt(-1),
    k: () => rowAt(-1),
    '/': () => document.querySelector<HTMLElement>('main [role="searchbox"]'),
  };
  useHotkeys(
    Object.entries(keys).map(([key, find]) => [
      key,
      (event) => {
        const target = !event.defaultPrevented && !isOverPage(event) && find();
        if (!target) return;
        event.preventDefault();
        target.focus();
      },
      { preventDefault: false },
    ]),
  );
}

export function isOverPage({ target }: KeyboardEvent): boolean {
  return target instanceof Element && target.closest('[role="dialog"], [role="menu"]') !== null;
}

function rowAt(step: number): HTMLElement | undefined {
  const links = [...document.querySelectorAll<HTMLElement>('[data-row-link]')];
  return links[Math.max(0, links.indexOf(document.activeElement as HTMLElement) + step)];
}
